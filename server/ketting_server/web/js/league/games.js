// A league's latest games, or one entrant's.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { isolated, ordinal, versus } from "../ui/format.js";
import { faultsOf } from "./words.js";

/** @import { ListedNames } from "../group/names.js" */
/** @import { Game } from "./types.js" */

const FIRST = 12;

/**
 * @param {string} league
 * @param {string | null} name
 * @param {ListedNames} names
 */
export function gameList(league, name, names) {
  const element = h("section.stack");
  /** @type {{ games: Game[], next: string | null }} */
  let known = { games: [], next: null };
  // Once more are asked for, the list stands still, so that it can be gone through.
  let isBrowsed = false;

  const show = live(
    element,
    (/** @type {[Game[], boolean]} */ [games, hasMore]) =>
      games.length > 0 && [
        h("h2", t("Games")),
        h(
          "ul.fixtures",
          games.map((game) => line(league, game, name)),
        ),
        hasMore && button(t("Show more"), showMore),
      ],
  );
  /** @param {Game[]} games */
  const named = (games) => games.map((game) => ({ ...game, listed_as: game.names.map(names.of) }));
  const showMore = async () => {
    if (isBrowsed) {
      const page = await connection.request("league_games", { league, name, after: known.next });
      known = { games: [...known.games, ...page.games], next: page.next };
    }
    isBrowsed = true;
    show([named(known.games), Boolean(known.next)]);
  };
  const refresh = async () => {
    const page = isBrowsed || (await connection.request("league_games", { league, name }));
    if (isBrowsed) return;
    known = page;
    show([named(known.games.slice(0, FIRST)), known.games.length > FIRST]);
  };
  return { element, refresh };
}

/** @param {Game} game */
export function numberOf({ number, round }) {
  const game = t("Game {n}", { n: String(number) });
  return round ? `${game} · ${t("final, round {n}", { n: round })}` : game;
}

/**
 * @param {string} league
 * @param {Game} game
 * @param {string | null} name
 */
function line(league, game, name) {
  const { listed_as: names = game.names, outcomes, versions } = game;
  const seat = game.names.indexOf(name ?? "");
  const winners = names.filter((_, index) => outcomes[index].place === 1);
  const undecided = winners.length ? t("A draw") : t("Forfeited");
  const result =
    winners.length === 1 ? t("{name} wins", { name: isolated(winners[0]) }) : undecided;
  const place = outcomes[seat]?.place;
  const details =
    seat < 0
      ? [result]
      : [
          names.length > 2 ? (place ? ordinal(place) : t("Forfeited")) : result,
          t("version {n}", { n: String(versions[seat]) }),
          faultsOf(outcomes[seat]),
        ];
  return h(
    "li",
    h(
      "a",
      { href: href({ league, game: game.number }) },
      h("strong", versus(names)),
      h("small", details.filter(Boolean).join(" · ")),
      h("small", numberOf(game)),
    ),
  );
}
