// Everybody's tournaments.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { confirm } from "../ui/dialog.js";
import { button } from "../ui/dom.js";
import { GAMES, isolated } from "../ui/format.js";
import { item, linkTo, listing } from "./parts.js";

/**
 * @typedef {object} Tournament
 * @property {string} tournament
 * @property {string} title
 * @property {keyof typeof GAMES} game
 * @property {"waiting" | "playing" | "over"} status
 * @property {"stopped" | "called_off" | null} ending
 * @property {string} organiser
 * @property {number} entrants
 */

const STAGES = {
  waiting: t("Open for entries"),
  playing: t("Being played"),
  over: t("Finished"),
  stopped: t("Stopped"),
  called_off: t("Called off"),
};

export function tournamentsView() {
  const source = {
    type: "list_all_tournaments",
    key: "tournaments",
    nothing: t("There are none."),
  };
  return listing(source, tournamentItem).element;
}

/**
 * @param {Tournament} listed
 * @param {() => Promise<void>} refresh
 */
function tournamentItem({ tournament, title, game, status, ending, organiser, entrants }, refresh) {
  const stop = async () => {
    const consequence = t("It opens no more games. Those under way are played out.");
    if (!(await confirm(t("Stop this tournament?"), consequence, t("Stop")))) return;
    await connection.request("stop_tournament", { tournament });
    await refresh();
  };
  return item(
    linkTo("tournament", tournament, title || t("Tournament")),
    [
      GAMES[game],
      STAGES[ending ?? status],
      t("by {name}", { name: isolated(organiser) }),
      t("{n} {n|player|players}", { n: entrants }),
    ],
    [status !== "over" && !ending && button(t("Stop"), stop)],
  );
}
