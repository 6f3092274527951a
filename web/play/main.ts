import { Client, OrreryError } from "../client/src/index.ts";
import { byId, messageOf } from "../page/dom.ts";
import type { AnyGame, Description, GameRoom } from "./game.ts";
import { Lobby } from "./lobby.ts";
import { play } from "./match.ts";
import { recall, remember } from "./memory.ts";

/** A fragment reaches no server or log. It is taken out of the address so that it is not passed on. */
function takeJwt(): void {
  const jwt = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!jwt) return;
  remember({ jwt, ticket: jwt === recall().jwt ? recall().ticket : undefined });
  history.replaceState(null, "", location.pathname + location.search);
}

async function start(): Promise<void> {
  takeJwt();
  addEventListener("hashchange", () => location.reload());
  const response = await fetch("game.json");
  if (!response.ok) throw new Error(`The server does not describe its game: ${await response.text()}`);
  const game = (await response.json()) as Description;
  document.title = byId("title").textContent = game.title;

  const { name = `Guest ${100 + Math.floor(Math.random() * 900)}`, jwt, guestKey, ticket } = recall();
  const client = new Client<AnyGame>(new URL(".", location.href), {
    name,
    token: jwt ?? guestKey,
    reconnectForMs: 60_000,
  });

  /** A guest's key means nothing to a server that has started afresh. */
  async function asGuestAgainIfUnknown<T>(attempt: () => Promise<T>): Promise<T> {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof OrreryError && error.reason === "unauthorised") || jwt || !client.token)
        throw error;
      client.token = "";
      remember({ guestKey: undefined });
      return attempt();
    }
  }

  const enter = (join: () => GameRoom) =>
    asGuestAgainIfUnknown(async () => {
      const room = join();
      room.on("welcome", (ticket) =>
        remember({ ticket, name: client.name, guestKey: jwt ? undefined : client.token }),
      );
      await play(room, game);
      lobby.close();
    });
  const lobby = new Lobby(game, client, enter, () => asGuestAgainIfUnknown(() => client.rooms()));

  const query = new URLSearchParams(location.search);
  const linked = query.get("room");
  try {
    if (ticket && (!linked || linked === ticket.room)) {
      try {
        return await enter(() => client.resume(ticket));
      } catch (error) {
        remember({ ticket: undefined });
        if (!linked) throw error;
      }
    }
    if (linked)
      return await (query.has("spectate") ? enter(() => client.spectate(linked)) : lobby.join(linked));
  } catch (error) {
    byId("problem").textContent = messageOf(error);
    history.replaceState(null, "", location.pathname);
  }
  lobby.open();
}

start().catch((error: unknown) => {
  byId("lobby").hidden = false;
  byId("problem").textContent = messageOf(error);
});
