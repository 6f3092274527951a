import { Writer, type Reader } from "./bytes.ts";
import type { Unsubscribe } from "./callbacks.ts";
import { Connection } from "./connection.ts";
import { badData, OrreryError } from "./errors.ts";
import type { Settings } from "./link.ts";
import { Message, readWelcome, type Hello, type Welcome } from "./messages.ts";
import { Mirror, type Update } from "./mirror.ts";
import { Outbox } from "./outbox.ts";
import type { EntityId } from "./read_value.ts";
import type { NamedType } from "./types.ts";
import { View, type AnySchema, type Name, type Schema } from "./view.ts";
import { writeValue } from "./write_value.ts";

export type ConnectionState = "connecting" | "connected" | "reconnecting" | "closed";

/** What `Client.resume` takes. It is plain JSON, and a secret: it gives the seat to whoever has it. */
export interface Ticket {
  room: string;
  /** Empty for a spectator. */
  session: string;
}

export interface Refusal {
  /** What `send` gave. */
  number: number;
  reason: string;
}

export interface Topics {
  state: (state: ConnectionState) => void;
  /** The ticket is new, and the room may be another. The view changes with the next update. */
  welcome: (ticket: Ticket, guestKey: string) => void;
  /** After all other callbacks of an update. */
  update: (tick: number) => void;
  /** An entity has come into view, or left it. */
  enter: (entity: EntityId) => void;
  exit: (entity: EntityId) => void;
  /** Any event but a refusal. */
  event: (type: string, value: unknown) => void;
  refused: (refusal: Refusal) => void;
}

/** Of an input's first byte and its number, at most. */
const inputHeadingBytes = 9;

/** A seat in a room, or a spectator's place. It follows its player to other rooms and other servers. */
export class Room<G extends Schema = AnySchema> extends View<G> {
  /** Settles when the first view has come, or with the reason why none will. */
  readonly ready: Promise<this>;
  /** Gives the reason once the state is "closed". It never rejects. */
  readonly closed: Promise<OrreryError>;

  readonly #settings: Settings;
  readonly #connection: Connection;
  readonly #outbox = new Outbox((message) => this.#connection.send(message));
  #state: ConnectionState = "connecting";
  /** The newest, and the one that the view belongs to. */
  #welcome: Welcome | undefined;
  #shown: Welcome | undefined;
  #isWelcomed = false;
  #mirror: Mirror | undefined;
  #tick = 0;
  #leaving: { isSent: boolean; timer: ReturnType<typeof setTimeout> } | undefined;
  #settleClosed: (why: OrreryError) => void = () => {};

  /** @internal A `Client` makes it. */
  constructor(urls: readonly string[], hello: Hello, settings: Settings) {
    super();
    this.#settings = settings;
    this.closed = new Promise((resolve) => (this.#settleClosed = resolve));
    this.ready = new Promise((resolve, reject) => {
      const stop = this.on("update", () => {
        stop();
        resolve(this);
      });
      void this.closed.then(reject);
    });
    this.ready.catch(() => {}); // A caller may watch `closed` in its place.
    this.#connection = new Connection(urls, hello, settings, {
      received: (kind, input) => {
        if (kind === Message.welcome) this.#takeWelcome(readWelcome(input), hello);
        else this.#takeUpdate(kind, input);
      },
      lost: () => this.#lose(),
      ended: (why) => this.#end(why),
    });
  }

  get state(): ConnectionState {
    return this.#state;
  }

  /** This and the next five are those of the view, and so are empty until `ready`. */
  get name(): string {
    return this.#shown?.room ?? "";
  }

  get kind(): string {
    return this.#shown?.kind ?? "";
  }

  /** The player's id. Empty for a spectator. */
  get player(): string {
    return this.#shown?.player ?? "";
  }

  /** The player's entity. */
  get me(): EntityId | null {
    return this.#shown?.entity ?? null;
  }

  get tickRate(): number {
    return this.#shown?.tickRate ?? 0;
  }

  get tick(): number {
    return this.#tick;
  }

  /** The number of the last input that the room has applied. */
  get applied(): number {
    return this.#outbox.applied;
  }

  /** The number of the last input that will outlast a crash of the server. */
  get durable(): number {
    return this.#outbox.durable;
  }

  /** How many inputs are not yet durable. */
  get pending(): number {
    return this.#outbox.size;
  }

  get ticket(): Ticket | undefined {
    return this.#welcome && { room: this.#welcome.room, session: this.#welcome.session };
  }

  /** @internal How the server describes a component or an input. */
  typeOf(name: string): NamedType | undefined {
    const isNamed = (type: NamedType) => type.name === name;
    return (
      this.#shown?.components.find(({ type }) => isNamed(type))?.type ?? this.#shown?.inputs.find(isNamed)
    );
  }

  on<K extends keyof Topics>(topic: K, callback: Topics[K]): Unsubscribe {
    return this.callbacks.add(topic, callback);
  }

  onEvent<K extends Name<G["events"]>>(name: K, callback: (value: G["events"][K]) => void): Unsubscribe {
    return this.callbacks.add(`event ${name}`, callback);
  }

  /**
   * Gives the input's number. It applies once and in order, also if it is sent while reconnecting. Throws a
   * `TypeError` if the value is not of the type, and a `RangeError` if it is too big or too many are pending.
   */
  send<K extends Name<G["inputs"]>>(name: K, value: G["inputs"][K]): number {
    const welcome = this.#welcome;
    if (this.#state === "closed" || this.#leaving) throw new Error("The room is closed. Join it again.");
    if (!welcome) throw new Error("The room is not joined yet. Await its `ready` first.");
    if (!welcome.session) throw new Error("A spectator cannot send inputs. Join as a player.");
    const type = welcome.inputs.find((input) => input.name === name);
    if (!type) {
      const known = welcome.inputs.map((input) => input.name).join(", ") || "none";
      throw new TypeError(`The game has no input "${name}". Its inputs are: ${known}.`);
    }
    const out = new Writer()
      .varint(this.#tick)
      .text(name)
      .raw(welcome.shapes[welcome.inputs.indexOf(type)] as Uint8Array);
    writeValue(out, type, value, name);
    const input = out.finish();
    const { maxMessageBytes, maxKeptInputs } = this.#settings;
    if (input.length + inputHeadingBytes > maxMessageBytes)
      throw new RangeError(`This ${name} is over the limit of ${maxMessageBytes} bytes. Send less at once.`);
    if (this.pending >= maxKeptInputs)
      throw new RangeError(
        `${maxKeptInputs} inputs are waiting for the server. Send again when it has caught up.`,
      );
    return this.#outbox.add(input);
  }

  /** Sends the inputs that wait, and gives up the seat. With no connection, the seat is left to expire. */
  leave(): Promise<OrreryError> {
    if (!this.#isWelcomed) {
      this.disconnect();
    } else if (!this.#leaving) {
      this.#leaving = {
        isSent: false,
        timer: setTimeout(() => this.disconnect(), 2 * this.#settings.silenceMs),
      };
      this.#leaveIfAllIsSent();
    }
    return this.closed;
  }

  /** Closes the connection and keeps the seat, which the ticket resumes within the grace period. */
  disconnect(): void {
    this.#end(new OrreryError("disconnected", "The client has disconnected."));
  }

  #takeWelcome(welcome: Welcome, first: Hello): void {
    this.#welcome = welcome;
    this.#isWelcomed = true;
    this.#mirror = undefined;
    const { room, session } = welcome;
    this.#connection.resumeWith(
      session
        ? { want: "resume", token: session }
        : { want: "named", spectates: true, room, token: welcome.guestKey || first.token },
    );
    this.#outbox.pause();
    if (this.#leaving) this.#leaving.isSent = false;
    this.callbacks.call("welcome", this.ticket, welcome.guestKey);
  }

  #takeUpdate(kind: number, input: Reader): void {
    const welcome = this.#welcome;
    if (kind !== Message.baseline && kind !== Message.delta) badData(`no message starts with ${kind}`);
    if (!welcome || !this.#isWelcomed) badData("an update came before the welcome");
    if (kind === Message.baseline) this.#mirror = new Mirror(welcome);
    const mirror = this.#mirror ?? badData("a delta came before the baseline");
    const isFirst = welcome !== this.#shown;
    const update = mirror.apply(input, (entity) => !isFirst && this.entities.has(entity));

    const isSameRoom = welcome.room === this.#shown?.room;
    const tell = this.absorb(update, kind === Message.delta ? "nothing" : isSameRoom ? "view" : "room");
    this.#shown = welcome;
    this.#tick = update.tick;
    this.#connection.works();
    if (isFirst) this.#outbox.open(welcome);
    this.#outbox.confirm(update.applied, update.durable);
    this.#leaveIfAllIsSent();
    this.#setState("connected");
    tell();
    this.#tellEvents(update);
    this.callbacks.call("update", update.tick);
  }

  #tellEvents({ events }: Update): void {
    for (const { type, value } of events) {
      this.callbacks.call(`event ${type}`, value);
      if (type === "InputRefused") {
        const { number, reason } = value as { number: bigint; reason: string };
        this.callbacks.call("refused", { number: Number(number), reason });
      } else {
        this.callbacks.call("event", type, value);
      }
    }
  }

  #leaveIfAllIsSent(): void {
    if (!this.#leaving || this.#leaving.isSent || !this.#mirror || this.#outbox.hasUnsent) return;
    this.#leaving.isSent = true;
    this.#connection.send(new Writer().u8(Message.leave).varint(this.#outbox.last).finish());
  }

  #lose(): void {
    this.#isWelcomed = false;
    this.#outbox.pause();
    if (this.#state === "connected") this.#setState("reconnecting");
  }

  #end(why: OrreryError): void {
    this.#isWelcomed = false;
    this.#outbox.pause();
    this.#connection.close();
    clearTimeout(this.#leaving?.timer);
    this.#settleClosed(why);
    this.#setState("closed");
  }

  #setState(state: ConnectionState): void {
    if (state === this.#state || this.#state === "closed") return;
    this.#state = state;
    this.callbacks.call("state", state);
  }
}
