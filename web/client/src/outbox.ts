import { Writer } from "./bytes.ts";
import { Message, type Welcome } from "./messages.ts";

/** The share of the server's rate that is used, since inputs bunch up on their way. */
const rateMargin = 0.9;

/** Keeps inputs until they are durable, and sends them within the server's window and rate. */
export class Outbox {
  applied = 0;
  durable = 0;

  readonly #send: (message: Uint8Array<ArrayBuffer>) => void;
  /** Each without its first byte and its number. */
  readonly #kept: Uint8Array[] = [];
  #firstKept = 1;
  #sent = 0;
  /** Undefined while nothing may be sent. */
  #limits: Welcome | undefined;
  #allowance = Infinity;
  #allowanceAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (message: Uint8Array<ArrayBuffer>) => void) {
    this.#send = send;
  }

  get size(): number {
    return this.#kept.length;
  }

  get hasUnsent(): boolean {
    return this.#sent < this.last;
  }

  /** The number of the newest. */
  get last(): number {
    return this.#firstKept + this.#kept.length - 1;
  }

  /** Gives its number. */
  add(input: Uint8Array): number {
    this.#kept.push(input);
    const number = this.last;
    this.#flush();
    return number;
  }

  /** Sending starts again with the next `confirm`. */
  open(welcome: Welcome): void {
    const { lastInput } = welcome;
    // An earlier page may have sent inputs of which this one has no copy. They are either all there, or lost.
    if (lastInput > this.last) this.#kept.length = 0;
    if (this.#kept.length === 0 || this.#firstKept > lastInput + 1) this.#firstKept = lastInput + 1;
    this.applied = this.#sent = lastInput;
    this.#limits = welcome;
  }

  pause(): void {
    this.#limits = undefined;
    clearTimeout(this.#timer);
  }

  confirm(applied: number, durable: number): void {
    this.applied = applied;
    this.durable = durable;
    this.#sent = Math.max(this.#sent, applied);
    if (durable >= this.#firstKept) {
      this.#kept.splice(0, durable - this.#firstKept + 1);
      this.#firstKept = durable + 1;
    }
    this.#flush();
  }

  #flush(): void {
    if (!this.#limits) return;
    const { inputWindow, inputRate } = this.#limits;
    const perMs = (inputRate * rateMargin) / 1000;
    const now = performance.now();
    this.#allowance = Math.min(inputWindow, this.#allowance + (now - this.#allowanceAt) * perMs);
    this.#allowanceAt = now;
    clearTimeout(this.#timer);
    while (this.hasUnsent && this.#sent < this.applied + inputWindow) {
      if (this.#allowance < 1) {
        this.#timer = setTimeout(() => this.#flush(), Math.min((1 - this.#allowance) / perMs, 1000));
        return;
      }
      this.#allowance--;
      const input = this.#kept[++this.#sent - this.#firstKept] as Uint8Array;
      this.#send(new Writer().u8(Message.input).varint(this.#sent).raw(input).finish());
    }
  }
}
