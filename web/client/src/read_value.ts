/** From the binary form of a value to the form that callers see. */

import type { Reader } from "./bytes.ts";
import { badData } from "./errors.ts";
import { integerSize, mayBeNull, takesNoBytes, type IntegerKind, type Type } from "./types.ts";

/** An entity's index and generation, such as "12v3". */
export type EntityId = string;

/** What a reference to this entity stands as. */
export type Resolve = (target: EntityId) => EntityId | null;

const floatBits = new Uint32Array(1);
const float = new Float32Array(floatBits.buffer);

export function entityId(index: number, generation: number): EntityId {
  return `${index}v${generation}`;
}

export function readEntity(input: Reader): EntityId | null {
  const index = input.u32();
  const generation = input.u32();
  return generation === 0 ? null : entityId(index, generation);
}

/** The bytes of a type whose values fit a word of 32 bits, or else 0. */
export function wordSize(type: Type): number {
  const kind = type.kind === "enum" ? type.integer : type.kind;
  if (kind === "bool" || kind === "i8" || kind === "u8") return 1;
  if (kind === "i16" || kind === "u16") return 2;
  return kind === "i32" || kind === "u32" || kind === "f32" ? 4 : 0;
}

export function readWord(input: Reader, size: number): number {
  return size === 1 ? input.u8() : size === 2 ? input.u16() : input.u32();
}

export function fromWord(type: Type, word: number): boolean | number | string {
  switch (type.kind) {
    case "bool":
      return word === 1;
    case "f32":
      floatBits[0] = word;
      return float[0] as number;
    case "enum": {
      const number = signed(type.integer, word);
      return type.names.get(BigInt(number)) ?? number;
    }
    default:
      return signed(type.kind as IntegerKind, word);
  }
}

export function requireValidWord(type: Type, word: number): number {
  const limit = type.kind === "bool" ? 2 : 256 ** wordSize(type);
  return word < limit ? word : badData(`a number is too big for its ${type.kind}`);
}

function signed(kind: IntegerKind, word: number): number {
  const unused = 32 - 8 * integerSize(kind);
  return kind.startsWith("i") ? (word << unused) >> unused : word;
}

export function readValue(input: Reader, type: Type, resolve: Resolve): unknown {
  const size = wordSize(type);
  if (size > 0) return fromWord(type, requireValidWord(type, readWord(input, size)));
  switch (type.kind) {
    case "u64":
      return input.u64();
    case "i64":
      return BigInt.asIntN(64, input.u64());
    case "f64":
      return input.f64();
    case "text":
      return input.text();
    case "entity": {
      const target = readEntity(input);
      return target && resolve(target);
    }
    case "enum": {
      const number = readValue(input, { kind: type.integer }, resolve) as bigint;
      return type.names.get(number) ?? number;
    }
    case "vector":
    case "quaternion":
    case "array":
      return readElements(input, type.element, type.length, resolve);
    case "list":
      return readElements(input, type.element, input.count(), resolve);
    case "optional": {
      const held = readElements(input, type.element, input.count(), resolve);
      if (held.length > 1) badData("an optional holds more than one value");
      return held.length === 0 ? null : mayBeNull(type.element) ? held : held[0];
    }
    case "record":
      return Object.fromEntries(
        type.fields.map((field) => [field.name, readValue(input, field.type, resolve)]),
      );
    default:
      return null;
  }
}

function readElements(input: Reader, type: Type, length: number, resolve: Resolve): unknown[] {
  if (length > input.remaining) badData("an array is longer than its message");
  const isPadded = takesNoBytes(type);
  return Array.from({ length }, () => {
    if (isPadded) input.u8();
    return readValue(input, type, resolve);
  });
}

export function sameValue(left: unknown, right: unknown): boolean {
  if (Object.is(left, right)) return true;
  if (typeof left !== "object" || typeof right !== "object" || !left || !right) return false;
  const ours = Object.entries(left);
  return (
    ours.length === Object.keys(right).length &&
    ours.every(([key, value]) => sameValue(value, (right as Record<string, unknown>)[key]))
  );
}
