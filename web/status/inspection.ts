import { element } from "../page/dom.ts";

type Values = Record<string, unknown>;

/** What `/admin/inspect` gives. It lists only the first entities of a big world. */
interface World {
  tick: number;
  hash: string;
  entity_count: number;
  resources: Values;
  entities: { id: string; components: Values }[];
}

/** An integer that a `number` would round stays as its digits. */
function keepDigits(_: string, value: unknown, context?: { source?: string }): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
}

/** Its values are laid out when it is opened. */
function fold(title: string, values: Values): HTMLElement {
  const names = element("span", { className: "dim" }, Object.keys(values).join(", "));
  const lines = element("pre", {});
  const ontoggle = () => {
    lines.textContent = Object.entries(values)
      .map(([name, value]) => `${name} ${JSON.stringify(value)}`)
      .join("\n");
  };
  return element(
    "details",
    { ontoggle },
    element("summary", {}, element("strong", {}, title), " ", names),
    lines,
  );
}

export function inspection(json: string): HTMLElement {
  const { tick, hash, entity_count, resources, entities } = JSON.parse(json, keepDigits) as World;
  const count = entities.length < entity_count ? `${entities.length} of ${entity_count}` : entity_count;
  return element(
    "div",
    {},
    element("p", { className: "dim" }, `Tick ${tick} · hash ${hash} · ${count} entities`),
    fold("Resources", resources),
    entities.map(({ id, components }) => fold(id, components)),
  );
}
