import type { Type } from "./types.ts";

/** The value that is `share` of the way. Only floats move: all else is `from` until the share is 1. */
export function blend(type: Type, from: unknown, to: unknown, share: number): unknown {
  if (share >= 1) return to;
  switch (type.kind) {
    case "f32":
    case "f64":
      return from === to ? from : (from as number) + ((to as number) - (from as number)) * share;
    case "quaternion":
      return slerp(from as number[], to as number[], share);
    case "vector":
    case "array":
      return (from as unknown[]).map((part, at) => blend(type.element, part, (to as unknown[])[at], share));
    case "record": {
      const [ours, theirs] = [from, to] as [Record<string, unknown>, Record<string, unknown>];
      return Object.fromEntries(
        type.fields.map(({ name, type: part }) => [name, blend(part, ours[name], theirs[name], share)]),
      );
    }
    default:
      return from;
  }
}

/** The short way round, at an even speed. The result has a length of 1, which quantized ends may not. */
function slerp(from: number[], to: number[], share: number): number[] {
  const dot = from.reduce((sum, part, at) => sum + part * (to[at] as number), 0);
  const angle = Math.acos(Math.min(Math.abs(dot), 1));
  const weight = (part: number) => (angle < 1e-3 ? part : Math.sin(part * angle));
  const [ours, theirs] = [weight(1 - share), dot < 0 ? -weight(share) : weight(share)];
  const sum = from.map((part, at) => part * ours + (to[at] as number) * theirs);
  const length = Math.hypot(...sum) || 1;
  return sum.map((part) => part / length);
}
