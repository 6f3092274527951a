/** The score table, one's own components and the resources, and the entities of a game that draws none. */

import { byId, element, show, type Child } from "../page/dom.ts";
import { pictured, type Description, type GameRoom } from "./game.ts";
import { fieldsOf, nameOf, wording } from "./wording.ts";

const mostScores = 10;
const mostEntities = 100;

export function showPanels(room: GameRoom, game: Description, isPictureEmpty: boolean): void {
  show(byId("scores"), scores(room, game));
  show(byId("details"), details(room, game));
  byId("entities").hidden = !isPictureEmpty;
  show(byId("entities"), isPictureEmpty && entities(room));
}

export function playerClasses(room: GameRoom, entity: string): string {
  return `${entity === room.me ? "me" : ""} ${room.get(entity, "PlayerBadge")?.is_away ? "away" : ""}`;
}

function scores(room: GameRoom, { score }: Description): Child {
  const players = [...room.each("PlayerBadge")].map(([entity, { name }]) => {
    const record =
      score && (room.get(entity, score.component) as Record<string, number | bigint> | undefined);
    return { entity, name, points: score ? record?.[score.field] : undefined };
  });
  if (players.length === 0) return null;
  players.sort((a, b) => Number(b.points ?? 0) - Number(a.points ?? 0) || a.name.localeCompare(b.name));
  const rows = players
    .filter(({ entity }, place) => place < mostScores || entity === room.me)
    .map(({ entity, name, points }) =>
      element(
        "tr",
        { className: playerClasses(room, entity), dataset: { entity } },
        element("td", {}, name),
        element("td", { className: "number" }, points !== undefined && wording(points)),
      ),
    );
  const more = players.length - rows.length;
  return [
    element("h2", {}, score?.component ?? "Players"),
    element("table", {}, element("tbody", {}, rows)),
    more > 0 && element("p", { className: "dim" }, `And ${more} more`),
  ];
}

function details(room: GameRoom, { score }: Description): Child {
  const own = Object.entries(room.entities.get(room.me ?? "") ?? {});
  return [...own.filter(([name]) => name !== score?.component), ...Object.entries(room.resources)]
    .filter(([name]) => !pictured.has(name))
    .map(([name, value]) => [
      element("h2", {}, name),
      fieldsOf(value).map(([field, held]) =>
        element(
          "p",
          {},
          element("span", { className: "dim" }, field),
          element("span", {}, wording(held, room)),
        ),
      ),
    ]);
}

function entities(room: GameRoom): Child {
  const rows: Child[] = [];
  for (const [entity, components] of room.entities) {
    if (rows.length === mostEntities) break;
    const cells = Object.entries(components)
      .filter(([name]) => name !== "PlayerBadge")
      .map(([name, value]) =>
        element("span", { className: "component" }, element("strong", {}, name), " ", wording(value, room)),
      );
    rows.push(
      element(
        "tr",
        { dataset: { entity } },
        element("td", {}, nameOf(room, entity)),
        element("td", {}, cells),
      ),
    );
  }
  const count = `${rows.length < room.entities.size ? `${rows.length} of ` : ""}${room.entities.size}`;
  return [
    element("h2", {}, `Entities: ${count} · tick ${room.tick}`),
    element("table", {}, element("tbody", {}, rows)),
  ];
}
