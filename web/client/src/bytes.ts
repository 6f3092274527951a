import { badData } from "./errors.ts";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** Reads the protocol's numbers and texts. Reading past the end is bad data. */
export class Reader {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get remaining(): number {
    return this.#bytes.length - this.#at;
  }

  u8(): number {
    return this.#view.getUint8(this.#take(1));
  }

  u16(): number {
    return this.#view.getUint16(this.#take(2), true);
  }

  u32(): number {
    return this.#view.getUint32(this.#take(4), true);
  }

  u64(): bigint {
    return this.#view.getBigUint64(this.#take(8), true);
  }

  f64(): number {
    return this.#view.getFloat64(this.#take(8), true);
  }

  /** One that a `number` holds exactly. */
  varint(): number {
    for (let value = 0, scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.u8();
      value += (byte & 127) * scale;
      if (byte < 128 && Number.isSafeInteger(value)) return value;
    }
    return badData("a number is too long");
  }

  bigVarint(): bigint {
    for (let value = 0n, shift = 0n; shift < 64n; shift += 7n) {
      const byte = this.u8();
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
    return badData("a number is too long");
  }

  zigzag(): number {
    return unzigzag(this.varint());
  }

  /** Of items that take at least a byte each. */
  count(): number {
    const count = this.varint();
    return count <= this.remaining ? count : badData("a count is more than the message holds");
  }

  text(): string {
    const start = this.#take(this.count());
    return decoder.decode(this.#bytes.subarray(start, this.#at));
  }

  list<T>(readItem: () => T): T[] {
    return Array.from({ length: this.count() }, readItem);
  }

  /** A copy of the bytes that `read` takes. */
  capture(read: () => void): Uint8Array {
    const start = this.#at;
    read();
    return this.#bytes.slice(start, this.#at);
  }

  end(): void {
    if (this.remaining > 0) badData("a message goes on past its end");
  }

  #take(size: number): number {
    if (size > this.remaining) badData("a message is cut short");
    this.#at += size;
    return this.#at - size;
  }
}

export function unzigzag(coded: number): number {
  if (coded > 0xffffffff) badData("a step does not fit 32 bits");
  return (coded >>> 1) ^ -(coded & 1);
}

export class Writer {
  readonly #bytes: number[] = [];

  u8(value: number): this {
    this.#bytes.push(value);
    return this;
  }

  /** The lowest `size` bytes, in two's complement. */
  integer(value: bigint, size: number): this {
    for (let at = 0n; at < size; at++) this.u8(Number((value >> (8n * at)) & 255n));
    return this;
  }

  float(value: number, size: 4 | 8): this {
    const view = new DataView(new ArrayBuffer(size));
    if (size === 4) view.setFloat32(0, value, true);
    else view.setFloat64(0, value, true);
    return this.raw(new Uint8Array(view.buffer));
  }

  varint(value: number): this {
    for (; value >= 128; value = Math.floor(value / 128)) this.u8((value % 128) | 128);
    return this.u8(value);
  }

  text(value: string): this {
    const bytes = encoder.encode(value);
    return this.varint(bytes.length).raw(bytes);
  }

  raw(bytes: Uint8Array): this {
    for (const byte of bytes) this.#bytes.push(byte);
    return this;
  }

  finish(): Uint8Array<ArrayBuffer> {
    return Uint8Array.from(this.#bytes);
  }
}
