// Beside a tournament's game: where you stand, and the way to the standings.

import { tournaments } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { delayOf, ownPlace, ownRow } from "./words.js";

/** @typedef {import("./types.js").Standings} Standings */

/**
 * @param {string} tournament
 * @param {AbortSignal} signal
 */
export function tournamentNote(tournament, signal) {
  const note = h("p.muted");
  const showNote = live(note, (/** @type {string} */ text) => text);
  /** @param {Standings | undefined} standings */
  const render = (standings) => {
    if (standings?.tournament === tournament) showNote(ownProgress(standings));
  };
  tournaments.on("change", render, signal);
  render(tournaments.get(tournament));
  return [note, h("a", { href: href({ tournament }) }, t("Tournament standings"))];
}

/** @param {Standings} standings */
export function ownProgress(standings) {
  const row = ownRow(standings);
  const isFree = !standings.playing.some(({ names }) => row && names.includes(row.name));
  const awaits =
    standings.status === "playing" && !standings.ending && row?.status === "in" && isFree;
  const next = awaits && t("If you have another game, you will be called to it.");
  return [ownPlace(standings), delayOf(standings) || next].filter(Boolean).join(" ");
}
