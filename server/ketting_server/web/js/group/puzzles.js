// The sets of own puzzles that are kept with a group.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { sums } from "../race/sums.js";
import { OwnPuzzles } from "../teaching/own-puzzles.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { button, fill, h, iconButton, live, singly } from "../ui/dom.js";
import { choiceField, textField } from "../ui/fields.js";
import { GAMES, isolated } from "../ui/format.js";

/**
 * @import { FollowedGroup } from "./following.js"
 * @import { PuzzleSet } from "./types.js"
 */

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export function puzzlesTab(group, signal) {
  const list = h("div");
  const keep = button(t("Keep a set"), () => openSetForm(group), ".primary");
  /** @param {PuzzleSet} set */
  const line = (set) => {
    const drop = singly(async () => (await dropSet(group, set)) && keep.focus());
    return h(
      "li",
      h("span.who", h("bdi", set.title), " ", h("small.muted", GAMES[set.game])),
      button(t("Look"), () => openSet(group.now.group, set), ".small"),
      iconButton("close", t("Delete {title}", { title: set.title }), drop),
    );
  };
  const show = live(list, (/** @type {PuzzleSet[]} */ sets) =>
    sets.length ? h("ul.lines", sets.map(line)) : h("p.empty", t("No puzzles are kept yet.")),
  );
  const render = () => show(group.now.puzzle_sets ?? []);
  group.on("change", render, signal);
  render();
  const hint = t("Choose a set when you open a lesson or a tournament. Pupils can’t look in here.");
  return [h("div.actions", keep), h("p.muted", hint), list];
}

/** @param {FollowedGroup} group */
function openSetForm(group) {
  const title = textField(t("Title"), { required: true, autofocus: true, maxlength: 80 });
  const game = choiceField(t("Game"), Object.entries(GAMES).slice(1), "sums");
  /** @type {Record<string, OwnPuzzles>} */
  const inputs = {
    sums: new OwnPuzzles("sums", () => ({})),
    words: new OwnPuzzles("words", () => ({ rounds: 1 })),
  };
  const slot = h("div", inputs[game.value].element);
  game.element.addEventListener("change", () => fill(slot, inputs[game.value].element));

  /** @param {() => void} close */
  const keep = async (close) => {
    const [own, set] = [inputs[game.value], { title: title.value.trim(), game: game.value }];
    await own.ready();
    if (!(await mayOverwrite(group, set.title))) return;
    const content = set.game === "words" ? { words: own.words } : { puzzles: own.puzzles };
    await group.request("keep_puzzles", { ...set, ...content });
    close();
  };
  const render = (/** @type {() => void} */ close) =>
    form([title.element, game.element, slot], t("Keep"), () => keep(close));
  return openDialog(t("Keep a set"), render, ".wide");
}

/**
 * @param {FollowedGroup} group
 * @param {string} title
 */
function mayOverwrite(group, title) {
  if (!group.now.puzzle_sets?.some((set) => set.title === title)) return true;
  const question = t("Replace {title}?", { title: isolated(title) });
  return confirm(question, t("A set with that title is kept already."), t("Replace"));
}

/**
 * @param {string} group
 * @param {PuzzleSet} set
 */
async function openSet(group, { title }) {
  /** @type {{ puzzles: { table?: number[][], words?: string[] }[], words?: string[] }} */
  const { puzzles, words = [] } = await connection.request("get_puzzles", { group, title });
  const tables = puzzles.map((it) => it.table && h("li", sums.solution({ table: it.table }, [])));
  const chips = [words, ...puzzles.map((it) => it.words ?? [])].flat().map((it) => h("li", it));
  const content = h("div.preview", { tabindex: 0 }, h("ol.tables", tables), h("ul.chips", chips));
  return openDialog(title, () => content, ".wide");
}

/**
 * @param {FollowedGroup} group
 * @param {PuzzleSet} set
 */
async function dropSet(group, set) {
  const question = t("Delete {title}?", { title: isolated(set.title) });
  const consequence = t("Lessons that used it keep their puzzles and marks.");
  if (!(await confirm(question, consequence, t("Delete")))) return false;
  await group.request("keep_puzzles", set);
  return true;
}
