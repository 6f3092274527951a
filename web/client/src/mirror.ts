/** The view that a baseline and its deltas describe, as slots. */

import { Reader, unzigzag } from "./bytes.ts";
import { badData } from "./errors.ts";
import type { Layout, Slots } from "./layout.ts";
import type { Welcome } from "./messages.ts";
import { entityId, readValue, type EntityId } from "./read_value.ts";

/** Components or resources, by name. */
export type Values = Readonly<Record<string, unknown>>;

export interface Update {
  tick: number;
  applied: number;
  durable: number;
  events: { type: string; value: unknown }[];
  /** Those that may have changed, with all that they now hold. Those that left the view hold nothing. */
  entities: Map<EntityId, Values | undefined>;
  resources: Values | undefined;
}

interface Row {
  owner: Holder;
  slots: Slots;
  hash: number;
  /** Undefined until it is next asked for. */
  value: unknown;
  /** The entities that its value refers to, in view or not. */
  targets: EntityId[];
}

/** An entity, or the resources. */
interface Holder {
  id: EntityId;
  index: number;
  generation: number;
  rows: Map<Layout, Row>;
}

const Change = { remove: 0, add: 1, edit: 2, resource: 3 } as const;

function holder(index: number, generation: number): Holder {
  return { id: entityId(index, generation), index, generation, rows: new Map() };
}

/** After `apply` has thrown, it is of no more use. */
export class Mirror {
  readonly #welcome: Welcome;
  readonly #entities = new Map<number, Holder>();
  readonly #resources = holder(0, 0);
  readonly #inView = new Set<EntityId>();
  readonly #referrers = new Map<EntityId, Set<Row>>();
  readonly #touched = new Set<Holder>([this.#resources]);
  #hash = 0;

  constructor(welcome: Welcome) {
    this.#welcome = welcome;
  }

  /** An event may also name an entity that `wasInView` until this update. */
  apply(input: Reader, wasInView: (entity: EntityId) => boolean): Update {
    const tick = input.varint();
    const hash = input.u32();
    const applied = input.varint();
    const durable = applied - input.varint();
    if (durable < 0) badData("fewer than no inputs are durable");
    const events = input.list(() => {
      const type = this.#welcome.events[input.varint()] ?? badData("an event is of an unknown type");
      return { type, bytes: input.capture(() => readValue(input, type, () => null)) };
    });
    while (input.remaining > 0) this.#readBlock(input);
    if (hash !== this.#hash) badData(`the mirror differs from the server's view at tick ${tick}`);

    this.#settleEntities();
    const resources = this.#touched.delete(this.#resources) ? this.#valuesOf(this.#resources) : undefined;
    const entities: Update["entities"] = new Map();
    for (const entity of this.#touched)
      entities.set(entity.id, entity.rows.size > 0 ? this.#valuesOf(entity) : undefined);
    this.#touched.clear();
    const resolve = (target: EntityId) => (this.#inView.has(target) || wasInView(target) ? target : null);
    const values = events.map(({ type, bytes }) => ({
      type: type.name,
      value: readValue(new Reader(bytes), type, resolve),
    }));
    return { tick, applied, durable, events: values, entities, resources };
  }

  #readBlock(input: Reader): void {
    const heading = input.varint();
    const change = heading % 4;
    const layouts = change === Change.resource ? this.#welcome.resources : this.#welcome.components;
    const layout = layouts[Math.floor(heading / 4)] ?? badData("a block is of an unknown type");
    const count = input.varint();
    if (change === Change.resource) {
      if (count > 1) badData("a resource has several values");
      this.#remove(this.#resources, layout);
      if (count === 1) this.#put(this.#resources, layout, layout.readWhole(input));
      return;
    }

    for (let left = count, index = 0, mask = 0; left > 0; left--) {
      const step = input.varint();
      index = (index + unzigzag(change === Change.edit ? Math.floor(step / 2) : step)) >>> 0;
      if (change === Change.add) {
        const entity = this.#entityToAddTo(index, input.varint());
        if (entity.rows.has(layout)) badData(`${entity.id} is given a second ${layout.type.name}`);
        this.#put(entity, layout, layout.readWhole(input));
        continue;
      }
      const row = this.#entities.get(index)?.rows.get(layout);
      if (!row) badData(`the entity of index ${index} has no ${layout.type.name} to change`);
      this.#remove(row.owner, layout);
      if (change === Change.remove) continue;
      if (step % 2 === 1) mask = input.varint();
      layout.readChanges(input, mask, row.slots);
      this.#put(row.owner, layout, row.slots);
    }
  }

  #entityToAddTo(index: number, generation: number): Holder {
    if (generation === 0 || generation > 0xffffffff) badData("a generation is impossible");
    const known = this.#entities.get(index);
    if (known?.generation === generation) return known;
    if (known && known.rows.size > 0) badData(`the index of ${known.id} is taken while it is in view`);
    const entity = holder(index, generation);
    this.#entities.set(index, entity);
    return entity;
  }

  #put(owner: Holder, layout: Layout, slots: Slots): void {
    const hash = layout.hash(owner.index, owner.generation, slots);
    owner.rows.set(layout, { owner, slots, hash, value: undefined, targets: [] });
    this.#hash = (this.#hash + hash) >>> 0;
    this.#touched.add(owner);
  }

  #remove(owner: Holder, layout: Layout): void {
    const row = owner.rows.get(layout);
    if (!row) return;
    this.#forgetValue(row);
    owner.rows.delete(layout);
    this.#hash = (this.#hash - row.hash) >>> 0;
  }

  #forgetValue(row: Row): void {
    for (const target of row.targets.splice(0)) {
      const rows = this.#referrers.get(target);
      if (rows?.delete(row) && rows.size === 0) this.#referrers.delete(target);
    }
    row.value = undefined;
    this.#touched.add(row.owner);
  }

  /** An entity that enters or leaves the view changes every value that refers to it. */
  #settleEntities(): void {
    for (const entity of this.#touched) {
      const isInView = entity.rows.size > 0;
      if (entity === this.#resources || isInView === this.#inView.has(entity.id)) continue;
      if (isInView) this.#inView.add(entity.id);
      else this.#inView.delete(entity.id);
      if (!isInView && this.#entities.get(entity.index) === entity) this.#entities.delete(entity.index);
      for (const row of [...(this.#referrers.get(entity.id) ?? [])]) this.#forgetValue(row);
    }
  }

  #valuesOf(owner: Holder): Values {
    const entries = [...owner.rows].map(([layout, row]) => {
      row.value ??= layout.value(row.slots, (target) => {
        row.targets.push(target);
        this.#referrers.set(target, (this.#referrers.get(target) ?? new Set<Row>()).add(row));
        return this.#inView.has(target) ? target : null;
      });
      return [layout.type.name, row.value] as const;
    });
    return Object.fromEntries(entries);
  }
}
