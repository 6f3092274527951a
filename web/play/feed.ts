import { byId, element, type Child } from "../page/dom.ts";
import type { GameRoom } from "./game.ts";
import { fieldsOf, wording } from "./wording.ts";

const mostLines = 6;

/** The latest events, refusals and troubles. */
export class Feed {
  constructor(room: GameRoom) {
    room.on("refused", ({ reason }) => this.warn(reason));
    room.on("event", (type, value) => {
      // Text and names speak for themselves.
      const fields = fieldsOf(value)
        .filter(([, field]) => field !== null)
        .map(([name, field]) => (typeof field === "string" ? "" : `${name} `) + wording(field, room));
      const words = type.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
      this.#add("", [element("span", { className: "dim" }, words), " ", fields.join(" · ")]);
    });
  }

  warn(text: string): void {
    this.#add("refusal", text);
  }

  /** A line that repeats the last takes its place. */
  #add(className: string, content: Child): void {
    const feed = byId("feed");
    const line = element("p", { className }, content);
    if (feed.lastChild?.isEqualNode(line)) feed.lastChild.remove();
    feed.append(line);
    if (feed.childNodes.length > mostLines) feed.firstChild?.remove();
  }
}
