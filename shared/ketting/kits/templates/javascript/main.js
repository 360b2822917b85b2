/** Talks to Ketting: a line of JSON comes in for each turn, and "x y" goes out. */

import { createInterface } from "node:readline";
import { Game } from "./game.js";

// What the bot prints goes to standard error, so that it is no answer.
const answer = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
const { choose } = await import("./bot.js"); // only now, since it may print as it loads

/** @type {Game | undefined} */
let game;

createInterface({ input: process.stdin }).on("line", (line) => {
  const { state } = JSON.parse(line.trim());
  game = Game.fromState(state, game?.board);
  const move = choose(game, state.time_ms);
  answer(`${game.board.x(move)} ${game.board.y(move)}\n`);
});
performance.now(); // Node loads its clock at the first use, which shouldn't cost a turn's time.
answer("ready\n");
