import { blend } from "./blend.ts";
import type { Unsubscribe } from "./callbacks.ts";
import type { EntityId } from "./read_value.ts";
import type { Room } from "./room.ts";
import type { Name, Schema } from "./view.ts";

export interface InterpolationOptions<T> {
  /** How far behind the server it runs. The default is 100, or one and a half updates if that is more. */
  delayMs?: number;
  /** Whether a change is a jump, with nothing shown on the way. */
  isJump?: (from: T, to: T) => boolean;
}

interface Sample<T> {
  tick: number;
  value: T;
}

/** A clock that is this far out is set, and one that is nearer is eased. */
const setClockMs = 500;
const easing = 0.1;

/** A component's values between updates, a little in the past. */
export class Interpolation<G extends Schema, K extends Name<G["components"]>> {
  readonly #room: Room<G>;
  readonly #name: K;
  readonly #options: InterpolationOptions<G["components"][K]>;
  readonly #histories = new Map<EntityId, Sample<G["components"][K]>[]>();
  readonly #stops: Unsubscribe[];
  /** When tick 0 would have come, by `performance.now`. */
  #originMs = -Infinity;
  /** Undefined where the next update does not follow on from the last. */
  #lastTick: number | undefined;
  #ticksBetweenUpdates = 0;
  #shownTick = 0;

  constructor(room: Room<G>, name: K, options: InterpolationOptions<G["components"][K]> = {}) {
    this.#room = room;
    this.#name = name;
    this.#options = options;
    this.#stops = [
      room.onChange(name, (entity, value, before) => this.#record(entity, value, before)),
      room.onRemove(name, (entity) => this.#histories.delete(entity)),
      room.on("update", (tick) => this.#follow(tick)),
      room.on("welcome", () => {
        this.#histories.clear();
        this.#lastTick = undefined;
      }),
    ];
  }

  /** The tick to show at that time, with its fraction. It does not run back, or past the last update. */
  tick(nowMs = performance.now()): number {
    const due = this.#dueTick(nowMs);
    this.#shownTick = Math.min(Math.max(due, this.#shownTick), this.#room.tick);
    return this.#shownTick;
  }

  /** For one frame, take `tick()` once and give it to every call. */
  get(entity: EntityId, tick = this.tick()): G["components"][K] | undefined {
    const history = this.#histories.get(entity) ?? [];
    const next = history.findIndex((sample) => sample.tick > tick);
    const [from, to] = [history[next - 1], history[next]];
    if (!to) return this.#room.get(entity, this.#name);
    if (!from) return to.value;
    const type = this.#room.typeOf(this.#name);
    if (!type || this.#options.isJump?.(from.value, to.value)) return from.value;
    return blend(
      type,
      from.value,
      to.value,
      (tick - from.tick) / (to.tick - from.tick),
    ) as G["components"][K];
  }

  stop(): void {
    for (const stop of this.#stops) stop();
    this.#histories.clear();
  }

  #dueTick(nowMs: number): number {
    const msPerTick = 1000 / this.#room.tickRate;
    const delayMs = this.#options.delayMs ?? Math.max(100, 1.5 * this.#ticksBetweenUpdates * msPerTick);
    return (nowMs - this.#originMs - delayMs) / msPerTick || 0;
  }

  #record(entity: EntityId, value: G["components"][K], before: G["components"][K]): void {
    const { tick } = this.#room;
    const lastTick = this.#lastTick;
    if (lastTick === undefined || tick <= lastTick) return void this.#histories.delete(entity);
    const history = this.#histories.get(entity) ?? [];
    // It stood still until the update before this one.
    if (history.at(-1)?.tick !== lastTick) history.push({ tick: lastTick, value: before });
    history.push({ tick, value });
    const oldest = Math.min(this.#dueTick(performance.now() - setClockMs), lastTick);
    while ((history[1]?.tick ?? Infinity) <= oldest) history.shift();
    this.#histories.set(entity, history);
  }

  #follow(tick: number): void {
    const originMs = performance.now() - (1000 * tick) / this.#room.tickRate;
    const error = originMs - this.#originMs;
    if (this.#lastTick === undefined || tick < this.#lastTick) {
      this.#histories.clear();
      this.#shownTick = tick;
      this.#originMs = originMs;
    } else {
      this.#originMs = Math.abs(error) > setClockMs ? originMs : this.#originMs + error * easing;
      const ticks = Math.min(tick - this.#lastTick, this.#room.tickRate);
      if (ticks > 0) this.#ticksBetweenUpdates += (ticks - this.#ticksBetweenUpdates) * 2 * easing;
    }
    this.#lastTick = tick;
  }
}
