/** Holds the rules to Ketting's own. The top of vectors.txt explains its lines. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Game } from "../game.js";

/** @param {string} text */
function readGame(text) {
  return Game.fromState(JSON.parse(text).state);
}

/**
 * @param {Game} game
 * @param {string} text
 */
function readCells(game, text) {
  const pairs = [...text.matchAll(/(\d+) (\d+)/g)];
  return pairs.map(([, x, y]) => game.board.at(Number(x), Number(y)));
}

test("the rules are Ketting's", () => {
  const lines = readFileSync(new URL("vectors.txt", import.meta.url), "utf8").split(/\r?\n/);
  let game;
  for (const [index, line] of lines.entries()) {
    const [word] = line.split(" ");
    const rest = line.slice(word.length);
    const where = `The rules differ at line ${index + 1} of test/vectors.txt`;
    if (word === "from") game = readGame(rest);
    if (!game) continue;
    if (word === "play") for (const cell of readCells(game, rest)) game.play(cell);
    if (word === "gives") assert.deepEqual(game, readGame(rest), where);
    if (word === "legal") assert.deepEqual(game.legalMoves(), readCells(game, rest), where);
  }
  assert.ok(game, "test/vectors.txt has no game");
});
