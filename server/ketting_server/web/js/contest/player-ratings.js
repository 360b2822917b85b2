// One player's rating in each game that they have one in.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { h } from "../ui/dom.js";
import { GAMES } from "../ui/format.js";
import { table } from "../ui/table.js";
import { FIGURES } from "./leaderboard.js";

/** @typedef {{ game: string, title: string, rank?: number }} Row */

const COLUMNS = [
  {
    title: t("Game"),
    kind: ".grow",
    cell: (/** @type {Row} */ { game, title }) =>
      h("a.quiet", { href: href({ leaderboard: game }) }, title),
  },
  { title: t("Rank"), kind: ".number", cell: (/** @type {Row} */ row) => row.rank },
  ...FIGURES,
];

/** @param {string} name */
export async function playerRatings(name) {
  /** @type {Row[]} */
  const all = await Promise.all(
    Object.entries(GAMES).map(async ([game, title]) => {
      const { ratings } = await connection.request("leaderboard", { game, name });
      return { game, title, ...ratings[0] };
    }),
  );
  const rows = all.filter((row) => row.rank);
  return rows.length > 0 && h("div.card.roomy", table(t("Ratings"), COLUMNS, rows));
}
