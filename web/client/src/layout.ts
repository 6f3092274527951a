/** How the values of a component or a resource are cut into slots, read and hashed. */

import { Reader } from "./bytes.ts";
import { badData } from "./errors.ts";
import { fromWord, readValue, readWord, requireValidWord, wordSize, type Resolve } from "./read_value.ts";
import type { NamedType, Type } from "./types.ts";

/** For each slot, its word or else its binary form. */
export type Slots = (number | Uint8Array)[];

interface Slot {
  type: Type;
  /** 0 where it is exact. */
  precision: number;
  /** Of its binary form, if it has a word. */
  size: number;
}

const longestOpenedArray = 16;
const lastMaskBit = 30;
const mostSlots = 1 << 16;

function mix(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

function mixBytes(hash: number, bytes: Uint8Array): number {
  hash = mix(hash, bytes.length);
  for (let at = 0; at < bytes.length; at += 4)
    hash = mix(
      hash,
      bytes.subarray(at, at + 4).reduceRight((word, byte) => (word << 8) | byte, 0),
    );
  return hash;
}

function isOpened(type: Type): type is Extract<Type, { length: number }> {
  return "length" in type && type.length <= longestOpenedArray;
}

export class Layout {
  readonly type: NamedType;
  readonly #place: number;
  readonly #slots: Slot[] = [];

  /** `place` is that of the type in the welcome's list. */
  constructor(type: NamedType, precisions: readonly number[], place: number) {
    this.type = type;
    this.#place = place;
    let floats = 0;
    let parts = 0;
    const cut = (part: Type): void => {
      if (++parts > mostSlots) badData(`${type.name} has too many slots`);
      if (part.kind === "record") {
        for (const field of part.fields) cut(field.type);
      } else if (isOpened(part)) {
        for (let at = 0; at < part.length; at++) cut(part.element);
      } else if (part.kind !== "unsaved") {
        const precision = part.kind === "f32" || part.kind === "f64" ? precisions[floats++] : 0;
        if (precision === undefined || !(precision >= 0 && precision < Infinity))
          badData(`${type.name} lacks a precision`);
        this.#slots.push({ type: part, precision, size: wordSize(part) });
      }
    };
    cut(type);
    if (floats !== precisions.length) badData(`${type.name} has too many precisions`);
  }

  readWhole(input: Reader): Slots {
    return this.#slots.map((slot) => this.#readSlot(input, slot));
  }

  /** Changes `slots` in place. */
  readChanges(input: Reader, mask: number, slots: Slots): void {
    if (mask >= 2 ** Math.min(slots.length, lastMaskBit + 1))
      badData("a mask names a slot that is not there");
    for (const [at, slot] of this.#slots.entries()) {
      if (!(mask & (1 << Math.min(at, lastMaskBit)))) continue;
      const old = slots[at];
      if (typeof old !== "number") {
        slots[at] = this.#readSlot(input, slot);
      } else {
        const word = (old + input.zigzag()) >>> 0;
        slots[at] = slot.precision > 0 ? word : requireValidWord(slot.type, word);
      }
    }
  }

  hash(index: number, generation: number, slots: Slots): number {
    let hash = mix(mix(this.#place + 1, index), generation);
    for (const slot of slots) hash = typeof slot === "number" ? mix(hash, slot) : mixBytes(hash, slot);
    return hash;
  }

  value(slots: Slots, resolve: Resolve): unknown {
    let next = 0;
    const build = (type: Type): unknown => {
      if (type.kind === "record")
        return Object.fromEntries(type.fields.map((field) => [field.name, build(field.type)]));
      if (isOpened(type)) return Array.from({ length: type.length }, () => build(type.element));
      if (type.kind === "unsaved") return null;
      const { precision } = this.#slots[next] as Slot;
      const held = slots[next++] as Slots[number];
      if (typeof held !== "number") return readValue(new Reader(held), type, resolve);
      if (precision === 0) return fromWord(type, held);
      const number = (held | 0) * precision;
      return type.kind === "f32" ? Math.fround(number) : number;
    };
    return build(this.type);
  }

  #readSlot(input: Reader, { type, precision, size }: Slot): Slots[number] {
    if (precision > 0) return input.zigzag() >>> 0;
    if (size > 0) return requireValidWord(type, readWord(input, size));
    return input.capture(() => readValue(input, type, () => null));
  }
}
