// The part of the form where a host types, pastes or picks their own puzzles, with a preview.

import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { upload } from "../net/upload.js";
import { target } from "../race/sum-rules.js";
import { sums } from "../race/sums.js";
import { InvalidInput } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { listed, sentence } from "../ui/format.js";
import { pasteOrPick } from "../ui/paste-or-pick.js";

/** @import { Puzzle } from "../race/types.js" */

const PAUSE_MS = 500;
// A frame holds 64 KiB, and the rest of a request is small.
const MOST_BYTES = 60_000;
const FILE_TYPES = ".csv,.tsv,.txt,.json,.xlsx,.ods,text/*";
const PROMPTS = {
  sums: [t("Your tables, with an empty row between them"), "1 2 3\n4 5 6\n7 8 9"],
  words: [t("Your words, one a line"), t("the apple, ice cream, banana").replaceAll(", ", "\n")],
};

export class OwnPuzzles {
  /**
   * What the preview shows, once `ready` has resolved.
   * @type {Puzzle[]}
   */
  puzzles = [];
  /** @type {string[] | undefined} */
  words;
  #game;
  #recipe;
  /** @type {Blob | null} */
  #source = null;
  #isStale = true;
  /** @type {Promise<void>} */
  #reading = Promise.resolve();
  #timer = 0;
  #preview = h("div.preview", { role: "status" });

  /**
   * @param {"sums" | "words"} game
   * @param {() => object} recipe the rounds, the level and the kind that the form has now
   */
  constructor(game, recipe) {
    this.#game = game;
    this.#recipe = recipe;
    const [label, placeholder] = PROMPTS[game];
    const look = { label, placeholder, rows: 5, pick: t("Pick a file"), accept: FILE_TYPES };
    const source = pasteOrPick(look, (given, waitMs) => this.#take(given, waitMs));
    this.element = h("div.stack.own-puzzles", source, this.#preview);
  }

  /** For a room. It keeps a word list too, so that the rooms after it get fresh puzzles from it. */
  get settings() {
    const { puzzles } = this;
    let { words } = this;
    while (words && new Blob([JSON.stringify([puzzles, words])]).size > MOST_BYTES) {
      words = words.length > 100 ? words.filter((_, index) => index % 10) : undefined;
    }
    return { puzzles, ...(words && { words }) };
  }

  /** Make the puzzles again, after a change in the recipe. */
  refresh() {
    this.#take(this.#source, PAUSE_MS);
  }

  /** Resolves once `puzzles` is up to date, or rejects with what is wrong. */
  async ready() {
    if (!this.#source) throw new InvalidInput(t("type or paste your puzzles, or pick a file"));
    await this.#readInTurn();
  }

  /**
   * @param {Blob | null} source
   * @param {number} delay
   */
  #take(source, delay) {
    this.#source = source;
    this.#isStale = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.#readInTurn().catch((error) => this.#explain(error)),
      delay,
    );
  }

  /** A connection carries one file at a time. */
  #readInTurn() {
    this.#reading = this.#reading.catch(() => {}).then(() => this.#read());
    return this.#reading;
  }

  async #read() {
    if (!this.#source) return fill(this.#preview);
    if (!this.#isStale) return;
    this.#isStale = false;
    this.#preview.ariaBusy = "true";
    try {
      const fields = { game: this.#game, ...this.#recipe() };
      const read = await upload("read_puzzles", this.#source, fields);
      this.puzzles = read.puzzles;
      this.words = read.words ?? undefined;
      fill(this.#preview, read.words ? wordsPreview(read.words) : tablesPreview(read));
    } catch (error) {
      this.#isStale = true;
      throw error;
    } finally {
      this.#preview.ariaBusy = null;
    }
  }

  /** @param {unknown} error */
  #explain(error) {
    if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
    fill(this.#preview, h("p.problem", sentence(error.message)));
  }
}

/** @param {string[]} words */
function wordsPreview(words) {
  return [
    h("strong", t("{n} {n|word|words}, without accents or spaces", { n: words.length })),
    h(
      "ul.chips",
      words.map((word) => h("li", word)),
    ),
  ];
}

/** @param {{ puzzles: Puzzle[], unsolvable?: number[], unsure?: number[] }} read */
function tablesPreview({ puzzles, unsolvable = [], unsure = [] }) {
  const warningOn = (/** @type {Puzzle} */ { table }, /** @type {number} */ number) => {
    if (unsolvable.includes(number) || !Number.isInteger(target(table)))
      return t("Its columns can never be equal.");
    return unsure.includes(number) && t("A short search found no solution. It may have none.");
  };
  const item = (/** @type {Puzzle} */ puzzle, /** @type {number} */ index) => {
    const warning = warningOn(puzzle, index + 1);
    return h("li", sums.solution({ table: puzzle.table }, []), warning && h("p.warning", warning));
  };
  const numbers = { numbers: listed(unsolvable.map(String)), n: unsolvable.length };
  return [
    h("strong", t("{n} {n|table|tables}, one for each round", { n: puzzles.length })),
    // In a long list, the table itself may be out of sight.
    numbers.n > 0 &&
      h("p.warning", t("{n|Table|Tables} {numbers} {n|has|have} no solution.", numbers)),
    h("ol.tables", puzzles.map(item)),
  ];
}
