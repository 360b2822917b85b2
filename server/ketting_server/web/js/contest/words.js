// A tournament's stage, and your part in it, in words.

import { session } from "../app.js";
import { locale, t } from "../language/text.js";
import { shownName } from "../room/names.js";
import { duration, isolated, listed, ordinal } from "../ui/format.js";

/** @typedef {import("./types.js").Standings} Standings */

const MOST_NAMED = 3;

/** @param {{ title: string }} tournament */
export function titleOf({ title }) {
  return title || t("Tournament");
}

/**
 * The standings with a `listed_as` in each row, if they are a group's.
 * @param {Standings} standings
 * @param {import("../group/names.js").ListedNames} names
 * @returns {Standings}
 */
export function withNames(standings, names) {
  if (!standings.group) return standings;
  const rows = standings.rows.map((row) => ({ ...row, listed_as: names.of(row.name) }));
  return { ...standings, rows };
}

/** @param {Standings} standings */
export function ownRow({ rows }) {
  return rows.find((row) => row.name === session.name);
}

/** @param {number} ms since 1970 */
export function startTime(ms) {
  const time = new Date(ms).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  return t("Starts {time}", { time });
}

/** @param {Standings} standings */
export function stageOf({ status, ending, played, total }) {
  if (ending === "called_off") return t("Called off");
  if (ending && status === "over") return t("Stopped after {n} {n|game|games}", { n: played });
  if (ending) return t("Stopped: the last games are being played");
  if (status === "over") return t("Final standings");
  return t("{played} of {n} {n|game|games} played", { played, n: total });
}

/**
 * What a start would mean.
 * @param {Standings} standings
 */
export function outlookOf({ expected_games: n, expected_ms: ms = 0 }) {
  if (!n) return "";
  const unit = [86_400_000, 3_600_000].find((each) => ms >= 2 * each) ?? 60_000;
  const time = duration(unit * Math.max(Math.round(ms / unit), 1));
  return t("That makes {n} {n|game|games}, in roughly {time}.", { n, time });
}

/**
 * Why nothing is being played, if that is for an absentee.
 * @param {Standings} standings
 */
export function delayOf({ status, playing, rows }) {
  const away = rows.filter((row) => row.status === "paused").map((row) => isolated(shownName(row)));
  if (status !== "playing" || playing.length > 0 || away.length === 0) return "";
  const names = away.length > MOST_NAMED ? t("{n} players", { n: away.length }) : listed(away);
  return t("Waiting a little longer for {names}.", { names });
}

/**
 * Where you stand, if you are an entrant and it has started.
 * @param {Standings} standings
 */
export function ownPlace(standings) {
  const row = ownRow(standings);
  if (!row || standings.status === "waiting" || standings.ending === "called_off") return "";
  if (row.status === "removed") return t("You have been removed from the tournament.");
  const of = standings.rows.filter((each) => each.place > 0).length;
  const values = { place: ordinal(row.place), of, n: row.points };
  if (standings.status === "over") {
    return t("You came {place} of {of}, with {n} {n|point|points}.", values);
  }
  if (row.status === "withdrawn") return t("You have withdrawn.");
  return row.games ? t("You are {place} of {of}, with {n} {n|point|points}.", values) : "";
}
