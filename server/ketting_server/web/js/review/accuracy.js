// How well each player did.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { seatBadge } from "../ui/people.js";
import { MARKS, percent, SIGNS } from "./wording.js";

const KINDS = /** @type {const} */ (["inaccuracy", "mistake", "blunder"]);

/**
 * @param {{ name: string }[]} players
 * @param {(number | null)[]} accuracy
 * @param {import("./feed.js").Turn[]} turns
 */
export function accuracyTable(players, accuracy, turns) {
  const headings = KINDS.map((kind) => h("th", h("abbr", { title: MARKS[kind] }, SIGNS[kind])));
  const rows = players.map(({ name }, index) => {
    const [share, own] = [accuracy[index], turns.filter(({ seat }) => seat === index + 1)];
    return h(
      "tr",
      h("th", { scope: "row" }, seatBadge(index + 1), " ", isolated(name)),
      h("td", share === null ? "" : percent(share)),
      KINDS.map((kind) => h("td", own.filter(({ mark }) => mark === kind).length)),
    );
  });
  return h("table.accuracy", h("tr", h("td"), h("th", t("Accuracy")), headings), rows);
}
