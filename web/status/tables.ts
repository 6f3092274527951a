import { button, element, type Child } from "../page/dom.ts";
import type { Report, RoomReport } from "./report.ts";

export interface Admin {
  act(action: string, query: Record<string, string>): void;
  inspect(room: string): void;
}

const mostRooms = 500;

const count = (number: number) => number.toLocaleString("en");
const time = (seconds: number) => `${(seconds * 1000).toFixed(seconds < 0.01 ? 2 : 0)} ms`;
const figure = (content: Child) => element("td", { className: "number" }, content);

function table(words: string[], figures: string[], rows: Child): HTMLElement {
  const headings = [
    words.map((word) => element("th", {}, word)),
    figures.map((word) => element("th", { className: "number" }, word)),
  ];
  return element("table", {}, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows));
}

export function figures(report: Report): Child {
  return Object.entries({
    Rooms: count(report.rooms.length),
    Players: count(report.players),
    Spectators: count(report.spectators),
    Connections: count(report.connections),
    "Tick time": time(report.round_seconds),
    "Tick lag": time(report.tick_lag_seconds),
    "Store lag": report.store ? time(report.store.lag_seconds) : "No store",
  }).map(([name, value]) =>
    element("div", { className: "card" }, element("h2", {}, name), element("p", {}, value)),
  );
}

export function nodes(report: Report): Child {
  const rows = report.nodes.map(({ id, load, is_self }) =>
    element(
      "tr",
      {},
      element("td", {}, id, is_self && element("span", { className: "dim" }, " this one")),
      figure(count(load)),
    ),
  );
  return table(["Node"], ["Load"], rows);
}

export function rooms(report: Report, admin: Admin | undefined): Child {
  if (report.rooms.length === 0) return element("p", { className: "dim" }, "There is no room.");
  const rows = report.rooms.slice(0, mostRooms).map((room) => roomRows(room, admin));
  const more = report.rooms.length - rows.length;
  return [
    table(
      ["Room", "Kind", "State"],
      ["Players", "Spectators", "Entities", "Tick", "Mean", "Longest", ""],
      rows,
    ),
    more > 0 && element("p", { className: "dim" }, `And ${count(more)} more, which are in status.json.`),
  ];
}

function roomRows(room: RoomReport, admin: Admin | undefined): Child {
  const { name, state, seats = [] } = room;
  const isHere = state !== "elsewhere" && state !== "unloaded";
  const isStopped = state === "paused" || state === "failed";
  const row = element(
    "tr",
    {},
    element(
      "td",
      {},
      element("strong", {}, name),
      room.is_private && element("span", { className: "dim" }, " private"),
    ),
    element("td", {}, room.kind),
    element(
      "td",
      { className: "state", dataset: { state } },
      state === "elsewhere" ? `on node ${room.node ?? ""}` : state,
    ),
    figure(`${room.players} of ${room.capacity}`),
    [
      count(room.spectators),
      count(room.entities),
      count(room.tick),
      time(room.tick_seconds),
      time(room.longest_tick_seconds),
    ].map((text) => figure(isHere && text)),
    figure(
      admin &&
        isHere && [
          button(isStopped ? "Resume" : "Pause", name, () =>
            admin.act(isStopped ? "resume" : "pause", { room: name }),
          ),
          button("Inspect", name, () => admin.inspect(name)),
        ],
    ),
  );
  const below = [
    !!room.error && element("p", { className: "problem" }, room.error),
    seats.map((seat) =>
      element(
        "span",
        { className: "seat", title: seat.id },
        element("bdi", {}, seat.name),
        seat.is_away && element("span", { className: "dim" }, " away"),
        button("Remove", `${seat.id} from ${name}`, () =>
          admin?.act("remove", { room: name, player: seat.id }),
        ),
      ),
    ),
  ];
  const hasMore = !!room.error || seats.length > 0;
  return [
    row,
    element("tr", { className: "below", hidden: !hasMore }, element("td", { colSpan: 10 }, below)),
  ];
}
