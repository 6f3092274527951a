// The game of bench/network/server/main.cpp, on Colyseus.

import type { AddressInfo } from "node:net";
import { type Client, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { obey } from "./commands.ts";

const Body = schema({ x: t.float32(), y: t.float32(), z: t.float32(), label: t.uint16() }, "Body");
const State = schema({ bodies: t.map(Body) }, "State");

interface Player {
  body: InstanceType<typeof Body>;
  aim: Float32Array;
  aimBytes: Uint8Array;
}

class Chase extends Room {
  override maxClients = 10;
  override state = new State();
  #players: Player[] = [];

  override onCreate(): void {
    // Raw bytes under a numbered type skip MessagePack, and one timer both steps and sends.
    this.onMessageBytes(0, (client: Client, bytes: Uint8Array) =>
      (client.userData as Player).aimBytes.set(bytes),
    );
    this.patchRate = null;
    this.setTimestep(() => {
      for (const { body, aim } of this.#players) {
        body.x = Math.fround(body.x + (aim[0] - body.x) / 2);
        body.y = Math.fround(body.y + (aim[1] - body.y) / 2);
        body.z = Math.fround(body.z + (aim[2] - body.z) / 2);
      }
      this.broadcastPatch();
    }, 50);
  }

  override onJoin(client: Client, { label }: { label: number }): void {
    const aim = new Float32Array(3);
    const player = { body: new Body({ x: 0, y: 0, z: 0, label }), aim, aimBytes: new Uint8Array(aim.buffer) };
    client.userData = player;
    this.#players.push(player);
    this.state.bodies.set(client.sessionId, player.body);
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("chase", Chase);
await server.listen(0, "127.0.0.1");
await obey({ port: () => (transport.server?.address() as AddressInfo).port });
