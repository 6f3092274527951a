import { Callbacks, type Unsubscribe } from "./callbacks.ts";
import type { Update, Values } from "./mirror.ts";
import { sameValue, type EntityId } from "./read_value.ts";

/** A game's types by name. `orrery schema --format typescript` writes one as `Game`. */
export interface Schema {
  components: object;
  resources: object;
  events: object;
  inputs: object;
}

/** For a game whose types are not known. */
export interface AnySchema {
  components: Record<string, unknown>;
  resources: Record<string, unknown>;
  events: Record<string, unknown>;
  inputs: Record<string, unknown>;
}

export type Name<Types> = keyof Types & string;
export type Components<G extends Schema> = Readonly<Partial<G["components"]>>;

type Call = [topic: string, ...values: unknown[]];

/**
 * What a client sees of a room. It outlasts baselines, connections and moves, and callbacks get the
 * difference. They run once an update is applied in full. Values are replaced and never changed, so they may
 * be kept.
 */
export class View<G extends Schema = AnySchema> {
  /** @internal */
  protected readonly callbacks = new Callbacks();
  readonly #entities = new Map<EntityId, Values>();
  #resources: Values = {};
  /** The components that the update in hand has added, until `onAdd` has told of them. */
  readonly #untold = new Set<Call>();

  get entities(): ReadonlyMap<EntityId, Components<G>> {
    return this.#entities;
  }

  get resources(): Readonly<Partial<G["resources"]>> {
    return this.#resources;
  }

  get<K extends Name<G["components"]>>(entity: EntityId | null, name: K): G["components"][K] | undefined {
    return held(this.#entities.get(entity ?? ""), name) as G["components"][K] | undefined;
  }

  /** Every entity that has this component, with its value. */
  *each<K extends Name<G["components"]>>(name: K): Generator<[EntityId, G["components"][K]]> {
    for (const [entity, components] of this.#entities) {
      if (Object.hasOwn(components, name)) yield [entity, components[name] as G["components"][K]];
    }
  }

  /** It is also called at once, for those that are already there. */
  onAdd<K extends Name<G["components"]>>(
    name: K,
    callback: (entity: EntityId, value: G["components"][K]) => void,
  ): Unsubscribe {
    const topic = `add ${name}`;
    const coming = new Set([...this.#untold].filter((call) => call[0] === topic).map((call) => call[1]));
    for (const [entity, value] of this.each(name)) if (!coming.has(entity)) callback(entity, value);
    return this.callbacks.add(topic, callback);
  }

  onChange<K extends Name<G["components"]>>(
    name: K,
    callback: (entity: EntityId, value: G["components"][K], before: G["components"][K]) => void,
  ): Unsubscribe {
    return this.callbacks.add(`change ${name}`, callback);
  }

  /** Also when the entity dies or leaves the view. */
  onRemove<K extends Name<G["components"]>>(
    name: K,
    callback: (entity: EntityId, last: G["components"][K]) => void,
  ): Unsubscribe {
    return this.callbacks.add(`remove ${name}`, callback);
  }

  /** When it is set, changed or removed. */
  onResource<K extends Name<G["resources"]>>(
    name: K,
    callback: (value: G["resources"][K] | undefined) => void,
  ): Unsubscribe {
    return this.callbacks.add(`resource ${name}`, callback);
  }

  /**
   * Takes an update, and gives the callbacks to run: removals first. With `replaces`, entities that it does
   * not name are gone. With "room", so are those that it does name, whose ids now mean others.
   * @internal
   */
  protected absorb(update: Update, replaces: "nothing" | "view" | "room"): () => void {
    const going: Call[] = [];
    const coming: Call[] = [];
    const set = (entity: EntityId, after: Values | undefined) => {
      const before = this.#entities.get(entity);
      if (after) this.#entities.set(entity, after);
      else this.#entities.delete(entity);
      if (after && !before) coming.push(["enter", entity]);
      for (const [name, old, value] of differences(before, after)) {
        if (value === undefined) going.push([`remove ${name}`, entity, old]);
        else if (old === undefined) coming.push([`add ${name}`, entity, value]);
        else coming.push([`change ${name}`, entity, value, old]);
      }
      if (before && !after) going.push(["exit", entity]);
    };

    for (const entity of replaces === "nothing" ? [] : [...this.#entities.keys()]) {
      if (replaces === "room" || !update.entities.has(entity)) set(entity, undefined);
    }
    for (const [entity, components] of update.entities) set(entity, components);
    if (update.resources) {
      for (const [name, , value] of differences(this.#resources, update.resources))
        coming.push([`resource ${name}`, value]);
      this.#resources = update.resources;
    }

    for (const call of coming) this.#untold.add(call);
    return () => {
      for (const call of [...going, ...coming]) {
        this.#untold.delete(call);
        this.callbacks.call(...call);
      }
    };
  }
}

function held(values: Values | undefined, name: string): unknown {
  return values && Object.hasOwn(values, name) ? values[name] : undefined;
}

function* differences(before: Values = {}, after: Values = {}): Generator<[string, unknown, unknown]> {
  for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [old, value] = [held(before, name), held(after, name)];
    if (!sameValue(old, value)) yield [name, old, value];
  }
}
