// Beside a tournament's game: where you stand, and the way to the standings.

import { tournaments } from "../app.js";
import { listedNames } from "../group/names.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { delayOf, ownPlace, ownRow, withNames } from "./words.js";

/** @typedef {import("../group/names.js").ListedNames} ListedNames */
/** @typedef {import("./types.js").Standings} Standings */

/**
 * @param {string} tournament
 * @param {AbortSignal} signal
 */
export function tournamentNote(tournament, signal) {
  const note = h("p.muted");
  const showNote = live(note, (/** @type {string} */ text) => text);
  /** @type {Promise<ListedNames> | undefined} */
  let naming;
  const render = async () => {
    const standings = tournaments.get(tournament);
    if (!standings) return;
    naming ??= listedNames(standings.group, signal);
    showNote(ownProgress(withNames(standings, await naming)));
  };
  tournaments.on("change", render, signal);
  render();
  return [note, h("a", { href: href({ tournament }) }, t("Tournament standings"))];
}

/** @param {Standings} standings */
export function ownProgress(standings) {
  const row = ownRow(standings);
  const isFree = !standings.playing.some(({ names }) => row && names.includes(row.name));
  const awaits =
    standings.status === "playing" && !standings.ending && row?.status === "in" && isFree;
  const next =
    awaits &&
    (standings.slow
      ? t("Nobody has to stay: your games will wait under Your games.")
      : t("If you have another game, you will be called to it."));
  return [ownPlace(standings), delayOf(standings) || next].filter(Boolean).join(" ");
}
