import { byId, messageOf, onSubmit } from "../page/dom.ts";
import type { Feed } from "./feed.ts";
import type { Binding, Description, GameRoom } from "./game.ts";
import { showHeld, showLegend } from "./legend.ts";
import type { Picture } from "./picture.ts";

/** The least time between two inputs that the pointer's movement or a held key sends. */
const shortestGapMs = 40;

interface Bound extends Binding {
  /** The directions of its axes, as they were last sent. */
  sent?: string;
  repeater?: ReturnType<typeof setInterval>;
}

/** Turns keys and the pointer into inputs, as the game binds them. */
export class Controls {
  readonly #room: GameRoom;
  readonly #bindings: Bound[];
  readonly #picture: Picture;
  readonly #feed: Feed;
  readonly #held = new Set<string>();
  #pointer = { x: innerWidth / 2, y: innerHeight / 2 };
  #hasPointerMoved = false;
  #asking: Bound | undefined;

  constructor(room: GameRoom, { controls, defaults }: Description, picture: Picture, feed: Feed) {
    this.#room = room;
    this.#bindings = (room.player ? controls : []).map((binding) => ({
      ...binding,
      values: { ...defaults[binding.input], ...binding.values },
    }));
    this.#picture = picture;
    this.#feed = feed;
    for (const binding of this.#bindings) binding.sent = this.#directions(binding).join();
    showLegend(this.#bindings, (key, isDown) => this.#setKey(key, isDown));
    this.#listenToKeys();
    this.#listenToPointer();
    this.#listenToText();
    room.on("state", () => this.#sendAxes());
  }

  /** A new room knows nothing of what is held, and an earlier page may have gone with a key down. */
  sendAxesAgain(): void {
    if (this.#room.applied === 0 && this.#held.size === 0) return;
    for (const binding of this.#bindings) binding.sent = undefined;
    this.#sendAxes();
  }

  #isBound(key: string): boolean {
    return this.#bindings.some(({ keys, axes }) =>
      [keys, ...axes.flatMap((axis) => [axis.negative, axis.positive])].some((list) => list.includes(key)),
    );
  }

  #listenToKeys(): void {
    addEventListener("keydown", (event) => {
      const isShortcut = (event.ctrlKey || event.metaKey) && !/^(Control|Meta)/.test(event.code);
      if (this.#asking || isShortcut || this.#room.state === "closed" || !this.#isBound(event.code)) return;
      event.preventDefault();
      this.#setKey(event.code, true);
    });
    addEventListener("keyup", (event) => this.#setKey(event.code, false));
    addEventListener("blur", () => this.#releaseAll());
  }

  #listenToPointer(): void {
    const follow = (event: MouseEvent) => (this.#pointer = { x: event.clientX, y: event.clientY });
    for (const surface of [byId("canvas"), byId("entities")]) {
      surface.addEventListener("pointermove", (event) => {
        follow(event);
        this.#hasPointerMoved = true;
      });
      surface.addEventListener("mousedown", (event) => {
        follow(event);
        this.#setKey(`Mouse${event.button}`, true);
      });
      surface.addEventListener("contextmenu", (event) => {
        if (this.#isBound("Mouse2")) event.preventDefault();
      });
    }
    addEventListener("mouseup", (event) => this.#setKey(`Mouse${event.button}`, false));
    const movers = this.#bindings.filter((binding) => binding.keys.includes("Pointer"));
    setInterval(() => {
      if (this.#hasPointerMoved) for (const binding of movers) this.#send(binding);
      this.#hasPointerMoved = false;
    }, shortestGapMs);
  }

  #listenToText(): void {
    const box = byId<HTMLInputElement>("ask-text");
    const close = () => {
      this.#asking = undefined;
      byId("ask").hidden = true;
    };
    onSubmit("ask", () => {
      if (this.#asking && box.value && !this.#send(this.#asking, box.value)) return;
      box.value = "";
      close();
    });
    box.onblur = close;
    box.onkeydown = (event) => {
      if (event.key === "Escape") close();
    };
  }

  #ask(binding: Bound): void {
    this.#releaseAll();
    this.#asking = binding;
    byId("ask-label").textContent = binding.label;
    byId("ask").hidden = false;
    byId("ask-text").focus();
  }

  #releaseAll(): void {
    this.#held.clear();
    this.#followKeys();
  }

  #setKey(key: string, isDown: boolean): void {
    if (isDown === this.#held.has(key)) return;
    if (isDown) this.#held.add(key);
    else this.#held.delete(key);
    for (const binding of this.#bindings.filter(({ keys }) => isDown && keys.includes(key))) {
      if (binding.text) this.#ask(binding);
      else this.#send(binding);
    }
    this.#followKeys();
  }

  #followKeys(): void {
    showHeld(this.#held);
    this.#sendAxes();
    for (const binding of this.#bindings) {
      const isHeld =
        binding.keys.some((key) => this.#held.has(key)) || this.#directions(binding).some(Boolean);
      if (isHeld && binding.every > 0) {
        binding.repeater ??= setInterval(
          () => this.#send(binding),
          Math.max(binding.every * 1000, shortestGapMs),
        );
      } else {
        clearInterval(binding.repeater);
        binding.repeater = undefined;
      }
    }
  }

  #directions({ axes }: Binding): number[] {
    const anyHeld = (keys: string[]) => Number(keys.some((key) => this.#held.has(key)));
    return axes.map((axis) => anyHeld(axis.positive) - anyHeld(axis.negative));
  }

  #sendAxes(): void {
    for (const binding of this.#bindings) {
      if (binding.axes.length > 0 && binding.sent !== this.#directions(binding).join()) this.#send(binding);
    }
  }

  /** What is done with no connection is dropped, as it would be stale when it arrived. Text is kept. */
  #send(binding: Bound, text?: string): boolean {
    if (this.#room.state !== "connected" && text === undefined) return false;
    const { x, y } = this.#pointer;
    const directions = this.#directions(binding);
    const value = { ...binding.values };
    for (const [at, axis] of binding.axes.entries()) value[axis.field] = directions[at];
    if (binding.text) value[binding.text] = text ?? "";
    if (binding.target) value[binding.target] = this.#picture.entityAt(x, y);
    if (binding.point) {
      const place = this.#picture.groundAt(x, y);
      if (!place) return false;
      value[binding.point] = this.#takesTwoNumbers(binding) ? [place.x, place.z] : place.toArray();
    }
    try {
      this.#room.send(binding.input, value);
    } catch (error) {
      this.#feed.warn(messageOf(error));
      return false;
    }
    binding.sent = directions.join();
    return true;
  }

  #takesTwoNumbers({ input, point }: Binding): boolean {
    const type = this.#room.typeOf(input);
    const field = type?.kind === "record" ? type.fields.find(({ name }) => name === point)?.type : undefined;
    return field?.kind === "vector" && field.length === 2;
  }
}
