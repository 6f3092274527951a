import { Connection } from "./connection.ts";
import { badData } from "./errors.ts";
import type { Settings } from "./link.ts";
import { Message, readRooms, type Hello, type RoomListing, type RoomOptions } from "./messages.ts";
import { Room, type Ticket } from "./room.ts";
import type { AnySchema, Schema } from "./view.ts";

export interface ClientOptions extends Partial<Settings> {
  /** The player's, for people. */
  name?: string;
  /** A JWT or a guest's key. With none, the first room that is joined gives a key. */
  token?: string;
}

export interface RoomFilter {
  /** The default is every kind in a list, and otherwise the game's first. */
  kind?: string;
  options?: RoomOptions;
}

export interface NewRoom extends RoomFilter {
  /** The default is one that the server makes up. */
  room?: string;
  isPrivate?: boolean;
}

export interface JoinOptions {
  spectates?: boolean;
}

/** One player of one game. Each way to join returns at once: add callbacks, and then await `ready`. */
export class Client<G extends Schema = AnySchema> {
  name: string;
  /** Keep a guest's key, and the player has the same id and profile next time. */
  token: string;

  readonly #urls: readonly string[];
  readonly #settings: Settings;

  /** `urls` are the game's servers, as "ws://host:port" or "http://host:port", or the same with TLS. */
  constructor(urls: string | URL | readonly (string | URL)[], options: ClientOptions = {}) {
    this.#urls = [urls].flat().map(socketUrl);
    if (this.#urls.length === 0) throw new TypeError("A client needs the URL of at least one server.");
    this.name = options.name ?? "";
    this.token = options.token ?? "";
    this.#settings = {
      reconnectForMs: options.reconnectForMs ?? 30_000,
      silenceMs: options.silenceMs ?? 5000,
      maxKeptInputs: options.maxKeptInputs ?? 4096,
      maxMessageBytes: options.maxMessageBytes ?? 16384,
      WebSocket: options.WebSocket ?? WebSocket,
    };
  }

  /** The rooms that are not private. */
  rooms(filter: RoomFilter = {}): Promise<RoomListing[]> {
    return new Promise((resolve, reject) => {
      const hello: Hello = { ...filter, want: "list", token: this.token };
      const connection = new Connection(this.#urls, hello, this.#settings, {
        received(kind, input) {
          resolve(kind === Message.rooms ? readRooms(input) : badData("it is not a list of rooms"));
          connection.close();
        },
        lost() {},
        ended: reject,
      });
    });
  }

  join(room: string, options: JoinOptions = {}): Room<G> {
    return this.#enter({ ...options, want: "named", room });
  }

  spectate(room: string): Room<G> {
    return this.join(room, { spectates: true });
  }

  /** A room that fits the filter and has space, or else a new one. */
  joinAny(filter: RoomFilter & JoinOptions = {}): Room<G> {
    return this.#enter({ ...filter, want: "any" });
  }

  create(room: NewRoom & JoinOptions = {}): Room<G> {
    return this.#enter({ ...room, want: "new" });
  }

  /** Takes up the seat of an earlier `Room`, as after a page is reloaded. */
  resume(ticket: Ticket): Room<G> {
    if (!ticket.session) return this.spectate(ticket.room);
    return this.#enter({ want: "resume", name: "", token: ticket.session });
  }

  #enter(hello: Hello): Room<G> {
    const room = new Room<G>(this.#urls, { name: this.name, token: this.token, ...hello }, this.#settings);
    room.on("welcome", (_, guestKey) => (this.token = guestKey || this.token));
    return room;
  }
}

function socketUrl(given: string | URL): string {
  const text = String(given);
  if (!/^(ws|http)s?:\/\//i.test(text))
    throw new TypeError(`"${text}" is not a server's URL. Give one like "ws://localhost:7477".`);
  const url = new URL(text.replace(/^http/i, "ws"));
  url.hash = "";
  return url.href;
}
