// Colyseus in memory, with plain messages that carry what Ketting's `moved` does.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { mover, newGame, play, rows } from "./rules.js";

class Chain extends Room {
  maxClients = 2;

  onCreate() {
    const game = newGame();
    this.patchRate = null; // there is no schema to patch, so spare it the timer
    this.onMessage("move", (client, { turn, x, y }) => {
      const seat = mover(game);
      if (turn !== game.turn || client !== this.clients[seat - 1] || !play(game, x, y)) {
        client.send("error", { message: `turn ${turn} was refused` });
        return;
      }
      const state = {
        turn: game.turn,
        next: game.winner ? 0 : mover(game),
        alive: game.winner ? [game.winner] : [1, 2],
        owners: rows(game.owners),
        points: rows(game.points),
      };
      this.broadcast("moved", { turn, seat, x, y, state });
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("chain", Chain);
await server.listen(Number(process.argv[2]), "127.0.0.1");
console.log("ready");
