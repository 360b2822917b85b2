// boardgame.io in memory, without the undo stack that it would otherwise copy on every move.
import { createRequire } from "node:module";

import { newGame, play } from "./rules.js";

const require = createRequire(import.meta.url);
const { INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const chain = {
  name: "chain",
  disableUndo: true,
  setup: newGame,
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    place({ G }, x, y) {
      // On a copy, since a cascade through Immer's proxies would cost it far more.
      const game = JSON.parse(JSON.stringify(G));
      return play(game, x, y) ? game : INVALID_MOVE;
    },
  },
  endIf: ({ G }) => G.winner && { winner: G.winner },
};

const server = Server({ games: [chain], origins: false });
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
await server.run(Number(process.argv[2]));
console.log("ready");
