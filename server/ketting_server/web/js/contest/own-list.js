// Your tournaments as the server knows them, finished ones too.

import { connection, session, tournaments } from "../app.js";
import { t } from "../language/text.js";
import { entry } from "../lobby/entry.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { GAMES } from "../ui/format.js";
import { startTime, titleOf } from "./words.js";

/**
 * @typedef {object} Listed
 * @property {string} tournament
 * @property {string} title
 * @property {keyof typeof GAMES} game
 * @property {"waiting" | "playing" | "over"} status
 * @property {"stopped" | "called_off" | null} ending
 * @property {number | null} starts_at
 * @property {number} entrants
 */

const FIRST_FINISHED = 3;
const AT_A_TIME = 12;
const STAGES = {
  waiting: t("Open for entries"),
  playing: t("Being played"),
  over: t("Finished"),
  stopped: t("Stopped"),
  called_off: t("Called off"),
};

/** @param {AbortSignal} signal */
export function ownTournaments(signal) {
  const element = h("section.own");
  let wanted = FIRST_FINISHED;
  const showMore = () => {
    wanted += AT_A_TIME;
    return load();
  };
  const show = live(
    element,
    (/** @type {[Listed[], boolean]} */ [listed, hasMore]) =>
      listed.length > 0 && [
        h("h2", t("Your tournaments")),
        h("ul.entries", listed.map(line)),
        hasMore && button(t("Show more"), showMore, ".plain"),
      ],
  );
  const load = async () => {
    /** @type {Listed[]} */
    const found = [];
    const finished = () => found.filter(({ status }) => status === "over");
    let after = null;
    do {
      /** @type {{ tournaments: Listed[], next: string | null }} */
      const page = await connection.request("list_tournaments", { after });
      found.push(...page.tournaments);
      after = page.next;
    } while (after && finished().length < wanted);
    const unfinished = found.filter(({ status }) => status !== "over");
    const hasMore = Boolean(after) || finished().length > wanted;
    show([[...unfinished, ...finished().slice(0, wanted)], hasMore]);
  };
  const refresh = () => session.name && !document.hidden && load().catch(() => {});
  tournaments.on("stage", refresh, signal);
  session.on("welcome", refresh, signal);
  document.addEventListener("visibilitychange", refresh, { signal });
  refresh();
  return element;
}

/** @param {Listed} listed */
function line(listed) {
  const { tournament, game, status, ending, starts_at, entrants } = listed;
  const stage = starts_at ? startTime(starts_at) : STAGES[ending ?? status];
  const detail = [stage, GAMES[game], t("{n} {n|entrant|entrants}", { n: entrants })].join(" · ");
  return entry(href({ tournament }), "trophy", titleOf(listed), detail, t("Standings"));
}
