/** From a caller's value to its binary form. */

import type { Writer } from "./bytes.ts";
import { integerSize, mayBeNull, takesNoBytes, type IntegerKind, type Type } from "./types.ts";

const floatsByWord = new Map<unknown, number>([
  [undefined, 0],
  ["nan", NaN],
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

/** Throws a `TypeError` that names the field at `path`. What is left out is sent as zeros. */
export function writeValue(out: Writer, type: Type, value: unknown, path: string): void {
  const refuse = (wanted: string): never => {
    throw new TypeError(`${path} must be ${wanted}.`);
  };
  switch (type.kind) {
    case "bool":
      if (value !== undefined && typeof value !== "boolean") refuse("true or false");
      out.u8(value ? 1 : 0);
      return;
    case "f32":
    case "f64": {
      const number = typeof value === "number" ? value : floatsByWord.get(value);
      out.float(number ?? refuse("a number"), type.kind === "f32" ? 4 : 8);
      return;
    }
    case "text":
      out.text(typeof value === "string" ? value : value === undefined ? "" : refuse("a string"));
      return;
    case "entity": {
      const id = value ?? "0v0";
      const parts = (typeof id === "string" && /^(\d+)v(\d+)$/.exec(id)) || refuse('like "12v3", or null');
      for (const part of parts.slice(1)) writeInteger(out, "u32", Number(part), refuse);
      return;
    }
    case "enum": {
      const named = [...type.names].find(([, name]) => name === value);
      if (!named && typeof value === "string")
        refuse(`one of ${[...type.names.values()].reverse().join(", ")}`);
      writeInteger(out, type.integer, named ? named[0] : value, refuse);
      return;
    }
    case "vector":
    case "quaternion":
    case "array": {
      const elements = value === undefined ? Array.from({ length: type.length }) : value;
      if (!Array.isArray(elements) || elements.length !== type.length) refuse(`an array of ${type.length}`);
      writeElements(out, type.element, elements as unknown[], path);
      return;
    }
    case "list":
    case "optional": {
      const isOptional = type.kind === "optional";
      const isAbsent = value === undefined || (isOptional && value === null);
      const elements = isAbsent ? [] : isOptional && !mayBeNull(type.element) ? [value] : value;
      if (!Array.isArray(elements) || (isOptional && elements.length > 1))
        return refuse(isOptional ? "null, or one value in brackets" : "an array");
      writeElements(out.varint(elements.length), type.element, elements, path);
      return;
    }
    case "record": {
      if (value !== undefined && (typeof value !== "object" || !value || Array.isArray(value)))
        refuse("an object");
      const given = new Map<string, unknown>(Object.entries(value ?? {}));
      for (const field of type.fields) {
        writeValue(out, field.type, given.get(field.name), `${path}.${field.name}`);
        given.delete(field.name);
      }
      const [unknown] = given.keys();
      if (unknown === undefined) return;
      const known = type.fields.map((field) => field.name).join(", ") || "none";
      throw new TypeError(`${path} has no field "${unknown}". Its fields are: ${known}.`);
    }
    case "unsaved":
      return;
    default:
      writeInteger(out, type.kind, value, refuse);
  }
}

function writeInteger(out: Writer, kind: IntegerKind, value: unknown = 0, refuse: (wanted: string) => never) {
  const size = integerSize(kind);
  const span = 1n << BigInt(8 * size);
  const least = kind.startsWith("i") ? -span / 2n : 0n;
  const exact = Number.isSafeInteger(value) ? BigInt(value as number) : value;
  if (typeof exact !== "bigint" || exact < least || exact >= least + span)
    refuse(`${size === 8 ? "a bigint" : "a whole number"} from ${least} to ${least + span - 1n}`);
  out.integer(exact, size);
}

function writeElements(out: Writer, type: Type, elements: unknown[], path: string) {
  for (const [at, element] of elements.entries()) {
    if (takesNoBytes(type)) out.u8(0);
    writeValue(out, type, element, `${path}[${at}]`);
  }
}
