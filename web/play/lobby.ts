import type { Client, RoomListing } from "../client/src/index.ts";
import { button, byId, element, messageOf, onSubmit, show } from "../page/dom.ts";
import type { AnyGame, Description, GameRoom, Kind, Option } from "./game.ts";
import { wording } from "./wording.ts";

const refreshMs = 2000;
const mostRows = 100;

function optionField(option: Option): HTMLElement {
  const { name, min, max } = option;
  const choices = typeof option.default === "boolean" ? ["false", "true"] : option.choices;
  const isNumber = typeof option.default === "number";
  const value = typeof option.default === "string" ? option.default : JSON.stringify(option.default);
  const field = choices
    ? element(
        "select",
        { name, value },
        choices.map((choice) => element("option", {}, choice)),
      )
    : element("input", { name, value, type: isNumber ? "number" : "text", step: "any", required: isNumber });
  if (min !== undefined) field.setAttribute("min", String(min));
  if (max !== undefined) field.setAttribute("max", String(max));
  const words = name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
  return element("label", { title: option.doc }, words, field);
}

/** The name, the list of rooms, and the ways into one. */
export class Lobby {
  readonly #game: Description;
  readonly #client: Client<AnyGame>;
  readonly #enter: (join: () => GameRoom) => Promise<void>;
  readonly #list: () => Promise<RoomListing[]>;
  readonly #name = byId<HTMLInputElement>("name");
  readonly #kind = byId<HTMLSelectElement>("kind");

  constructor(
    game: Description,
    client: Client<AnyGame>,
    enter: (join: () => GameRoom) => Promise<void>,
    list: () => Promise<RoomListing[]>,
  ) {
    this.#game = game;
    this.#client = client;
    this.#enter = enter;
    this.#list = list;

    this.#name.placeholder = client.name;
    const kinds = game.kinds.filter((kind) => kind.made_by_clients);
    this.#kind.append(...kinds.map((kind) => element("option", { value: kind.name }, kind.name)));
    this.#kind.onchange = () => this.#showKind();
    byId("kind-field").hidden = kinds.length < 2;
    this.#showKind();

    onSubmit("play", () => this.#try(() => enter(() => client.joinAny())));
    onSubmit("join", () => this.#try(() => this.join(byId<HTMLInputElement>("join-name").value.trim())));
    onSubmit("create", () => this.#try(() => enter(() => this.#create())));
  }

  open(): void {
    byId("lobby").hidden = false;
    this.#offerSeats(true);
    this.#name.focus();
    void this.#refresh();
  }

  close(): void {
    byId("lobby").hidden = true;
  }

  /** As a spectator, if the room takes no players. */
  async join(name: string): Promise<void> {
    const listing = (await this.#list()).find((room) => room.name === name);
    await this.#enter(() => this.#client.join(name, { spectates: listing?.capacity === 0 }));
  }

  get #chosenKind(): Kind | undefined {
    return this.#game.kinds.find((kind) => kind.name === this.#kind.value);
  }

  #try(enter: () => Promise<void>): void {
    const lobby = byId("lobby");
    if (lobby.inert) return;
    lobby.inert = true;
    this.#client.name = this.#name.value.trim() || this.#name.placeholder;
    byId("problem").textContent = "";
    enter()
      .catch((error: unknown) => (byId("problem").textContent = messageOf(error)))
      .finally(() => (lobby.inert = false));
  }

  #showKind(): void {
    byId("kind-description").textContent = this.#chosenKind?.doc ?? "";
    byId("options").replaceChildren(...(this.#chosenKind?.options ?? []).map(optionField));
  }

  #create(): GameRoom {
    const fields = new FormData(byId<HTMLFormElement>("create"));
    const options = (this.#chosenKind?.options ?? []).map((option): [string, unknown] => {
      const text = fields.get(option.name) as string;
      if (typeof option.default === "string") return [option.name, text];
      return [option.name, typeof option.default === "number" ? Number(text) : JSON.parse(text)];
    });
    return this.#client.create({
      room: byId<HTMLInputElement>("new-name").value.trim(),
      kind: this.#kind.value,
      isPrivate: byId<HTMLInputElement>("private").checked,
      options: Object.fromEntries(options),
    });
  }

  #offerSeats(hasSeats: boolean): void {
    byId("play").hidden = !hasSeats;
    byId("create").hidden = !hasSeats || !this.#chosenKind;
  }

  async #refresh(): Promise<void> {
    while (!byId("lobby").hidden) {
      try {
        const rooms = await this.#list();
        this.#offerSeats(rooms.length === 0 || rooms.some((room) => room.capacity > 0));
        this.#showRooms(rooms);
      } catch (error) {
        show(byId("rooms"), element("p", { className: "problem" }, messageOf(error)));
      }
      await new Promise((resolve) => setTimeout(resolve, refreshMs));
    }
  }

  #showRooms(rooms: RoomListing[]): void {
    const rows = rooms.slice(0, mostRows).map((room) => this.#row(room));
    const more = rooms.length - rows.length;
    show(
      byId("rooms"),
      element("table", {}, element("tbody", {}, rows)),
      rooms.length === 0 && element("p", { className: "dim" }, "There is none yet."),
      more > 0 && element("p", { className: "dim" }, `And ${more} more.`),
    );
  }

  #row({ name, kind, players, capacity, isLocked, options }: RoomListing): HTMLElement {
    const enter = (spectates: boolean) => () =>
      this.#try(() => this.#enter(() => this.#client.join(name, { spectates })));
    const join = button(isLocked ? "Locked" : players >= capacity ? "Full" : "Join", name, enter(false));
    join.disabled = isLocked || players >= capacity;
    const about = [this.#game.kinds.length > 1 && kind, wording(options)].filter(Boolean).join(" · ");
    return element(
      "tr",
      {},
      element("td", {}, element("strong", {}, name), element("p", { className: "dim" }, about)),
      element("td", { className: "number dim" }, capacity > 0 && `${players} of ${capacity}`),
      element(
        "td",
        { className: "number" },
        button("Watch", name, enter(true), capacity > 0 ? "" : "primary"),
        capacity > 0 && join,
      ),
    );
  }
}
