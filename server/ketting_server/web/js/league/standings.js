// A league's table: by rating, and from the start of the final by its points.

import { t } from "../language/text.js";
import { shownName } from "../room/names.js";
import { href } from "../router.js";
import { h } from "../ui/dom.js";
import { rounded } from "../ui/format.js";
import { playerName } from "../ui/people.js";
import { table } from "../ui/table.js";
import { faultsOf, ratingOf } from "./words.js";

/** @import { Row } from "./types.js" */

const NOT_PLAYING = {
  waiting: t("Waits to be built"),
  failed: t("Did not build or start"),
  removed: t("Removed from the league"),
  playing: t("Not in the final"),
};

/** @param {{ code: string, rows: Row[], isFinal: boolean, me: string }} shown */
export function standings({ code, rows, isFinal, me }) {
  if (!rows.length) return h("p.empty", t("Nobody has handed in yet."));
  /** @type {(title: string, kind: string, cell: (row: Row) => unknown) => object} */
  const column = (title, kind, cell) => ({ title, kind, cell });
  /** @type {typeof column} */
  const figure = (title, kind, cell) =>
    column(title, `.number${kind}`, (row) => row.place && cell(row));
  const columns = [
    column("#", ".place", (row) => h("span", { "data-place": row.games && row.place }, row.place)),
    column(t("Entrant"), ".grow", (row) => [
      h(
        "a",
        { href: href({ league: code, entrant: row.name }) },
        playerName({ name: shownName(row), bot: false }, { you: row.name === me }),
      ),
      h("small.muted", row.place ? remarksOn(row) : whyNot(row, isFinal)),
    ]),
    column(t("Version"), ".number.optional", (row) => row.version),
    isFinal && figure(t("Points"), ".lead", (row) => rounded(row.points)),
    isFinal && figure(t("Tie-break"), "", (row) => rounded(row.tiebreak)),
    !isFinal && figure(t("Rating"), ".lead", ratingOf),
    figure(t("Wins"), ".optional", (row) => row.wins),
    figure(t("Games"), isFinal ? ".optional" : "", (row) => row.games),
  ];
  const explanation = isFinal
    ? `${t("Only the final’s games count.")} ${t(
        "A point for each rival that you beat, and half for a tie. Equal points go by the tie-break, which adds up the points of those you beat, and then by wins.",
      )}`
    : t("The order is by rating. Each version has its own, which gets surer with every game.");
  return h(
    "div.standings",
    h("section.card.roomy", table(t("Standings"), columns.filter(Boolean), rows)),
    h("p.muted.small", explanation),
  );
}

/**
 * @param {Row} row
 * @param {boolean} isFinal which nobody waits for any more
 */
function whyNot({ status }, isFinal) {
  return NOT_PLAYING[isFinal && status === "waiting" ? "playing" : status];
}

/** @param {Row} row */
function remarksOn(row) {
  const rest = { n: row.byes, points: row.bye_points };
  const remarks = [
    row.bye_points > 0 && t("{n} {n|bye|byes}, for {points} of the points", rest),
    row.version !== row.latest && t("version {n} is not playing", { n: String(row.latest) }),
    faultsOf(row),
  ];
  return remarks.filter(Boolean).join(" · ");
}
