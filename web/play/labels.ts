import * as three from "three";

import type { EntityId } from "../client/src/index.ts";
import { byId, element } from "../page/dom.ts";
import type { GameRoom } from "./game.ts";
import { playerClasses } from "./panels.ts";

/** The names over players. */
export class Labels {
  readonly #room: GameRoom;
  readonly #labels = new Map<EntityId, HTMLElement>();

  constructor(room: GameRoom) {
    this.#room = room;
    room.onAdd("PlayerBadge", (entity) => {
      this.#labels.set(
        entity,
        byId("labels").appendChild(element("div", { hidden: true, dataset: { entity } })),
      );
    });
    room.onRemove("PlayerBadge", (entity) => {
      this.#labels.get(entity)?.remove();
      this.#labels.delete(entity);
    });
  }

  update(camera: three.Camera, topOf: (entity: EntityId) => three.Vector3 | undefined): void {
    for (const [entity, label] of this.#labels) {
      const place = topOf(entity)?.project(camera);
      label.hidden = !place || Math.abs(place.z) > 1;
      if (!place) continue;
      const name = this.#room.get(entity, "PlayerBadge")?.name ?? "";
      if (label.textContent !== name) label.textContent = name;
      label.className = `label ${playerClasses(this.#room, entity)}`;
      const [x, y] = [((1 + place.x) * innerWidth) / 2, ((1 - place.y) * innerHeight) / 2];
      label.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) translate(-50%, -150%)`;
    }
  }
}
