import type { Reader } from "./bytes.ts";
import { OrreryError, type Reason } from "./errors.ts";
import { Link, type Settings } from "./link.ts";
import type { Hello } from "./messages.ts";

export interface Handlers {
  received(kind: number, input: Reader): void;
  /** Another try follows. */
  lost(): void;
  /** None follows. */
  ended(why: OrreryError): void;
}

const passing: readonly Reason[] = ["stopping", "too_slow", "unavailable"];
const firstWaitMs = 100;
const longestWaitMs = 3000;

/** One link after another, over the servers in turn, for as long as it is worth trying. */
export class Connection {
  readonly #urls: readonly string[];
  readonly #settings: Settings;
  readonly #handlers: Handlers;
  #hello: Hello;
  #hasSeat: boolean;
  #link: Link | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #server = 0;
  #failures = 0;
  #failingSince = 0;

  constructor(urls: readonly string[], hello: Hello, settings: Settings, handlers: Handlers) {
    this.#urls = urls;
    this.#hello = hello;
    this.#hasSeat = hello.want === "resume";
    this.#settings = settings;
    this.#handlers = handlers;
    this.#connect();
  }

  /** Says how to come back. */
  resumeWith(hello: Hello): void {
    this.#hello = hello;
    this.#hasSeat = true;
  }

  /** Starts the time to give up anew. */
  works(): void {
    this.#failures = 0;
  }

  send(message: Uint8Array<ArrayBuffer>): void {
    this.#link?.send(message);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#link?.close();
    this.#link = undefined;
  }

  #connect(): void {
    this.#link = new Link(
      this.#urls[this.#server % this.#urls.length] as string,
      this.#hello,
      this.#settings,
      (kind, input) => this.#handlers.received(kind, input),
      (why) => this.#retryOrEnd(why),
    );
  }

  #retryOrEnd(why: OrreryError): void {
    if (this.#failures++ === 0) this.#failingSince = performance.now();
    const isWorthIt = this.#isWorthRetrying(why.reason);
    this.#link = undefined;
    if (!isWorthIt) return this.#handlers.ended(why);
    const { reconnectForMs } = this.#settings;
    if (performance.now() - this.#failingSince >= reconnectForMs)
      return this.#handlers.ended(
        new OrreryError(why.reason, `Gave up after ${reconnectForMs / 1000} s. ${why.message}`),
      );

    // Each server has its turn before the wait grows, and clients that were lost together spread out.
    const round = Math.floor((this.#failures - 1) / this.#urls.length);
    const waitMs = Math.min(firstWaitMs * 2 ** round, longestWaitMs) * (0.5 + Math.random() / 2);
    this.#server++;
    this.#timer = setTimeout(() => this.#connect(), waitMs);
    this.#handlers.lost();
  }

  #isWorthRetrying(reason: Reason): boolean {
    if (passing.includes(reason)) return true;
    if (this.#hasSeat) return reason === "unreachable" || reason === "full";
    // A hello that was heard may have made its room.
    if (this.#hello.want === "new" && this.#link?.greeted) return false;
    return reason === "unreachable" && this.#failures < this.#urls.length;
  }
}
