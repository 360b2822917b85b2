// A league: its standings, one entrant's versions and games, or one game.

import { connection, session } from "../app.js";
import { listedNames } from "../group/names.js";
import { classLink } from "../group/words.js";
import { t } from "../language/text.js";
import { keepFresh } from "../lobby/refreshing.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { describeSettings, isolated, listed } from "../ui/format.js";
import { setTitle } from "../ui/title.js";
import { gamePage } from "./game.js";
import { gameList } from "./games.js";
import { handIn } from "./hand-in.js";
import { organiserCard, organises, removalButton } from "./organising.js";
import { standings } from "./standings.js";
import { versionList } from "./versions.js";
import { stageOf, titleOf } from "./words.js";

/**
 * @import { ListedNames } from "../group/names.js"
 * @import { League } from "./types.js"
 * @typedef {{ element: HTMLElement, show: (league: League) => unknown }} View
 */

// A timer stands still while a computer sleeps.
const LONGEST_WAIT_MS = 60_000;

/**
 * @param {string} code
 * @param {AbortSignal} signal
 */
export async function leaguePage(code, signal) {
  const query = new URLSearchParams(location.search);
  const [game, entrant] = [query.get("game"), query.get("entrant")];
  /** @type {League} */
  const first = await connection.request("league", { league: code });
  const names = await listedNames(first.group, signal);
  if (game !== null) return gamePage(first, Number(game) || 0, names, signal);
  const shownEntrant = () => (entrant === null ? null : names.of(entrant));

  const header = h("header");
  const showHead = live(header, (/** @type {Parameters<typeof head>} */ shown) => head(...shown));
  const view =
    entrant === null ? overview(first, names, signal) : entrantView(code, entrant, names);
  let alarm = 0;
  /** @param {League} league */
  const show = (league) => {
    // The server tells nobody when the deadline passes.
    const { left_ms, ...hand_in } = league.hand_in;
    clearTimeout(alarm);
    if (left_ms != null) alarm = setTimeout(outdate, Math.min(left_ms + 1, LONGEST_WAIT_MS));
    showHead([{ ...league, hand_in, rows: [] }, shownEntrant()]);
    return view.show(league);
  };
  const refresh = async () =>
    show(await connection.request("league", { league: code, notify: true }));
  const outdate = keepFresh(refresh, signal);
  await show(first);
  names.on("change", refresh, signal);
  session.on("welcome", refresh, signal);
  if (!signal.aborted) setTitle(shownEntrant() ?? titleOf(first));
  return h("div.tournament.league", header, view.element);
}

/**
 * @param {League} league
 * @param {string | null} entrant
 */
function head(league, entrant) {
  const { settings, boards, organiser, games, total } = league;
  const title = h("bdi", titleOf(league));
  const facts = [
    listed([...new Set(boards.map((rows) => `${rows[0].length}×${rows.length}`))]),
    settings.seats > 2 && t("{n} seats", { n: settings.seats }),
    describeSettings("chain", settings),
    t("{n} MB", { n: settings.memory_mb }),
    t("organised by {name}", { name: isolated(organiser) }),
  ];
  const played = total
    ? t("{played} of {n} {n|game|games} played", { played: games, n: total })
    : t("{n} {n|game|games} played", { n: games });
  return [
    entrant === null
      ? h(
          "div",
          h("h1", title),
          h("p.muted", facts.filter(Boolean).join(" · ")),
          classLink(league.group),
        )
      : h(
          "div",
          h("h1", h("bdi", entrant)),
          h("a", { href: href({ league: league.league }) }, title),
        ),
    h(
      "div.progress",
      stageOf(league),
      h("small.muted", played),
      league.status === "final" && h("progress", { max: total, value: games, title: played }),
    ),
  ];
}

/**
 * @param {League} first
 * @param {ListedNames} names
 * @param {AbortSignal} signal
 * @returns {View}
 */
function overview(first, names, signal) {
  const code = first.league;
  const parts = { table: h("div"), worker: h("div") };
  const showRows = live(parts.table, standings);
  const showWorker = live(parts.worker, (/** @type {boolean} */ isMissed) => {
    const advice = t("No worker is running, so nothing is built or played for now.");
    return isMissed && h("p.warning", advice);
  });
  const tools = organiserCard(first, names);
  const own = handIn(code, signal);
  const games = gameList(code, null, names);
  return {
    element: h(
      "div.league-columns",
      h("div.stack.aside", parts.worker, tools.element, own.element),
      h("div.stack", parts.table, games.element),
    ),
    show: (league) => {
      const rows = league.rows.map((row) => ({ ...row, listed_as: names.of(row.name) }));
      showRows({ code, rows, isFinal: league.total !== null, me: session.name });
      showWorker(!league.working && league.status !== "over");
      tools.show(league);
      return Promise.all([own.show(league), games.refresh()]);
    },
  };
}

/**
 * @param {string} code
 * @param {string} name
 * @param {ListedNames} names
 * @returns {View}
 */
function entrantView(code, name, names) {
  const [versions, games] = [versionList(code, name), gameList(code, name, names)];
  const removal = h("div.actions");
  const showRemoval = live(
    removal,
    (/** @type {Parameters<typeof removalButton>[1] | false} */ entrant) =>
      entrant && removalButton(code, entrant),
  );
  return {
    element: h("div.stack", removal, versions.element, games.element),
    show: (league) => {
      const isRemoved = league.rows.some((row) => row.name === name && row.status === "removed");
      showRemoval(organises(league) && { name, listed_as: names.of(name), isRemoved });
      return Promise.all([versions.refresh(), games.refresh()]);
    },
  };
}
