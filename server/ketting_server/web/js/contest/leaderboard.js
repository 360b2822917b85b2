// The ratings of one game, best first.

import { connection, session } from "../app.js";
import { challengeIcon } from "../club/challenge-form.js";
import { t } from "../language/text.js";
import { asShown } from "../room/names.js";
import { href } from "../router.js";
import { h } from "../ui/dom.js";
import { GAMES } from "../ui/format.js";
import { playerName } from "../ui/people.js";
import { paged, table } from "../ui/table.js";
import { setTitle } from "../ui/title.js";

export const FIGURES = [
  {
    title: t("Rating"),
    kind: ".number",
    cell: ({ rating, provisional }) => [
      h("strong", rating),
      h("span.provisional", provisional && "?"),
    ],
  },
  { title: t("Games"), kind: ".number", cell: (row) => row.games },
];
const COLUMNS = [
  { title: "#", kind: ".place", cell: (row) => row.rank },
  { title: t("Player"), kind: ".grow", cell: playerLink },
  ...FIGURES,
];

export async function leaderboardPage(wanted) {
  const game = Object.hasOwn(GAMES, wanted) ? wanted : "chain";
  const load = async (after) => {
    const { ratings, next } = await connection.request("leaderboard", { game, after });
    return { items: ratings, next };
  };
  const tab = ([each, title]) =>
    h("a", { href: href({ leaderboard: each }), "aria-current": each === game && "page" }, title);
  setTitle(t("Leaderboard"));
  return h(
    "div.narrow.stack",
    h("h1", t("Leaderboard")),
    h("nav.segments", { "aria-label": t("Games#kinds") }, Object.entries(GAMES).map(tab)),
    await paged(load, (ratings) => ratingsTable(ratings, game)),
    h(
      "p.muted",
      t("Games from matchmaking and tournaments are rated, and a challenge can be. A ? marks a provisional rating."),
    ),
  );
}

export function playerLink(player, tags = {}) {
  const name = playerName(asShown(player), { you: player.name === session.name, ...tags });
  if (player.listed_as) return name;
  return h("a.quiet", { href: href({ player: player.name }) }, name);
}

function ratingsTable(ratings, game) {
  if (!ratings.length) return h("p.empty", t("Nobody has played a rated game yet."));
  const ranked = ratings.map((row, index) => ({ rank: index + 1, ...row }));
  const title = h("span.unseen", t("Challenge#verb"));
  const challenge = { title, kind: ".control", cell: (row) => challengeIcon(row, game) };
  return h("div.card.roomy", table(t("Ratings"), [...COLUMNS, challenge], ranked));
}
