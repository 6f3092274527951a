import type { ConnectionState } from "../client/src/index.ts";
import { byId } from "../page/dom.ts";
import { Controls } from "./controls.ts";
import { Feed } from "./feed.ts";
import type { Description, GameRoom } from "./game.ts";
import { remember } from "./memory.ts";
import { showPanels } from "./panels.ts";
import { Picture } from "./picture.ts";

const panelsMs = 200;

const stateWords: Record<ConnectionState, string> = {
  connecting: "Connecting…",
  connected: "Connected",
  reconnecting: "Reconnecting…",
  closed: "Disconnected",
};

/** Shows a room once it is ready, or rejects. A page shows one, and is loaded anew for the next. */
export async function play(room: GameRoom, game: Description): Promise<void> {
  const feed = new Feed(room);
  await room.ready;
  byId("match").hidden = false;

  const picture = new Picture(room, game, feed);
  const controls = new Controls(room, game, picture, feed);

  let link = "";
  const showState = () => {
    const isWatching = room.state === "connected" && !room.player;
    byId("state").dataset.state = room.state;
    byId("state").textContent = isWatching ? "Watching" : stateWords[room.state];
  };
  const showRoom = () => {
    const now = `?${new URLSearchParams({ room: room.name }).toString()}${room.player ? "" : "&spectate"}`;
    if (now !== link) {
      history.replaceState(null, "", (link = now));
      byId("room").textContent = room.name;
      document.title = `${room.name} · ${game.title}`;
      controls.sendAxesAgain();
    }
    showPanels(room, game, picture.isEmpty);
  };
  room.on("state", showState);
  showState();
  showRoom();
  setInterval(showRoom, panelsMs);

  let isLeaving = false;
  byId("leave").onclick = byId("to-lobby").onclick = () => {
    isLeaving = byId("match").inert = true;
    void room.leave().then(() => {
      remember({ ticket: undefined });
      location.replace(location.pathname);
    });
  };
  byId("again").onclick = () => location.reload();
  void room.closed.then((why) => {
    if (isLeaving) return;
    byId("ended-why").textContent = why.message;
    byId<HTMLDialogElement>("ended").showModal();
  });
}
