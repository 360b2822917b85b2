// A league: its standings, one entrant's versions and games, or one game.

import { connection, session } from "../app.js";
import { listedNames } from "../group/names.js";
import { classLink } from "../group/words.js";
import { rich, t } from "../language/text.js";
import { keepFresh } from "../lobby/refreshing.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { describeSettings, isolated, listed } from "../ui/format.js";
import { copyBox, linkBox, serverAddress } from "../ui/share.js";
import { shellCommand } from "../ui/shell.js";
import { setTitle } from "../ui/title.js";
import { gamePage } from "./game.js";
import { gameList } from "./games.js";
import { handIn } from "./hand-in.js";
import { standings } from "./standings.js";
import { versionList } from "./versions.js";
import { stageOf, titleOf } from "./words.js";

/**
 * @import { ListedNames } from "../group/names.js"
 * @import { League } from "./types.js"
 * @typedef {{ element: HTMLElement, show: (league: League) => unknown }} View
 */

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
  /** @param {League} league */
  const show = (league) => {
    showHead([{ ...league, rows: [] }, shownEntrant()]);
    return view.show(league);
  };
  const refresh = async () =>
    show(await connection.request("league", { league: code, notify: true }));
  await show(first);
  keepFresh(refresh, signal);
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
function overview({ league: code, group }, names, signal) {
  const parts = { table: h("div"), worker: h("div"), tools: h("div") };
  const showRows = live(parts.table, standings);
  const showWorker = live(parts.worker, (/** @type {boolean} */ isMissed) => {
    const advice = t("No worker is running, so nothing is built or played for now.");
    return isMissed && h("p.warning", advice);
  });
  const showTools = live(
    parts.tools,
    (/** @type {string} */ name) => name && tools(code, name, !group),
  );
  const own = handIn(code, signal);
  const games = gameList(code, null, names);
  return {
    element: h(
      "div.league-columns",
      h("div.stack.aside", own.element, parts.worker, parts.tools),
      h("div.stack", parts.table, games.element),
    ),
    show: (league) => {
      const isOrganiser = [league.organiser, ...league.co_organisers].includes(session.name);
      const rows = league.rows.map((row) => ({ ...row, listed_as: names.of(row.name) }));
      showRows({ code, rows, isFinal: league.total !== null, me: session.name });
      showWorker(!league.working && league.status !== "over");
      showTools(isOrganiser && session.name);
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
  return {
    element: h("div.stack", versions.element, games.element),
    show: () => Promise.all([versions.refresh(), games.refresh()]),
  };
}

/**
 * @param {string} code
 * @param {string} name the organiser's
 * @param {boolean} needsLink a group's members find it by themselves
 */
function tools(code, name, needsLink) {
  const tail = href({ league: code });
  /** @type {(verb: string, ...rest: string[]) => string} */
  const command = (verb, ...rest) =>
    shellCommand("ketting", "league", verb, serverAddress() + tail, ...rest, "--name", name);
  return h(
    "section.card.stack",
    h("h2", t("For the organiser")),
    needsLink && linkBox(t("Link for the class"), tail),
    copyBox(t("Run a worker"), command("work")),
    copyBox(t("Close the hand-in and play the final"), command("final")),
    copyBox(t("Export the folder to grade from"), command("export", "grades")),
    h(
      "p.muted.small",
      rich("{command} changes the deadline or removes an entrant.", {
        command: h("code", "ketting league change"),
      }),
    ),
  );
}
