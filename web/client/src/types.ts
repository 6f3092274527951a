/** The descriptions of types that a welcome brings. */

import type { Reader } from "./bytes.ts";
import { badData } from "./errors.ts";

export type IntegerKind = "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64";
type LeafKind = "bool" | IntegerKind | "f32" | "f64" | "text" | "entity";

export type Type =
  | { kind: LeafKind }
  | { kind: "enum"; name: string; integer: IntegerKind; names: ReadonlyMap<bigint, string> }
  | { kind: "vector" | "quaternion" | "array"; length: number; element: Type }
  | { kind: "list" | "optional"; element: Type }
  | { kind: "record"; name: string; fields: readonly { name: string; type: Type }[] }
  | { kind: "unsaved"; name: string };

/** A component, a resource, an event or an input. */
export type NamedType = Extract<Type, { name: string }>;

const integers: readonly IntegerKind[] = ["i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"];
const leaves: readonly LeafKind[] = ["bool", ...integers, "f32", "f64", "text", "entity"];
const fixedArrays = ["vector", "quaternion", "array"] as const;
const deepest = 32;

export function integerSize(kind: IntegerKind): number {
  return 2 ** (integers.indexOf(kind) % 4);
}

export function readNamedType(input: Reader): NamedType {
  const type = readType(input, 0);
  return "name" in type ? type : badData("a type has no name");
}

function readType(input: Reader, depth: number): Type {
  if (depth > deepest) badData("a type nests too deep");
  const nested = () => readType(input, depth + 1);
  const byte = input.u8();
  const leaf = leaves[byte];
  if (leaf) return { kind: leaf };
  const fixed = fixedArrays[byte - 14];
  if (fixed) return { kind: fixed, length: input.u32(), element: nested() };
  switch (byte) {
    case 13: {
      const name = input.text();
      const { kind } = nested();
      const integer = kind === "bool" ? "u8" : integers.find((each) => each === kind);
      if (!integer) badData("an enumeration is not made of integers");
      const wrap = (value: bigint) => (integer === "u64" ? value : BigInt.asIntN(64, value));
      const pairs = input.list(() => ({ name: input.text(), value: wrap(input.bigVarint()) }));
      // Of two names for one value, the first counts.
      const names = new Map(pairs.reverse().map((pair) => [pair.value, pair.name]));
      return { kind: "enum", name, integer, names };
    }
    case 17:
      return { kind: "list", element: nested() };
    case 18:
      return { kind: "optional", element: nested() };
    case 19:
      return {
        kind: "record",
        name: input.text(),
        fields: input.list(() => ({ name: input.text(), type: nested() })),
      };
    case 20:
      return { kind: "unsaved", name: input.text() };
    default:
      return badData("a type is of an unknown kind");
  }
}

/** Such a value stands as a zero byte in an array or a list. */
export function takesNoBytes(type: Type): boolean {
  if (type.kind === "record") return type.fields.every((field) => takesNoBytes(field.type));
  return type.kind === "unsaved" || ("length" in type && type.length === 0);
}

/** An optional that holds such a value has it in brackets. */
export function mayBeNull(type: Type): boolean {
  return type.kind === "optional" || type.kind === "entity";
}
