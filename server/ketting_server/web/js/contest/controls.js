// What you can do to a tournament, as its organiser or as an entrant.

import { connection, session, tournaments } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { asShown, shownName } from "../room/names.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { button, h, iconButton, live, singly } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { playerName } from "../ui/people.js";
import { tournamentOptions } from "./options.js";
import { outlookOf, ownRow, withNames } from "./words.js";

/** @typedef {import("./types.js").Standings} Standings */
/** @typedef {import("./types.js").Row} Row */
/** @typedef {import("../group/names.js").ListedNames} ListedNames */

const GAMES_WITHOUT_ASKING = 100;

/** @param {Standings} standings */
export function organises({ organiser, co_organisers = [] }) {
  return [organiser, ...co_organisers].includes(session.name);
}

/**
 * The buttons that apply. `render()` brings them up to date.
 * @param {() => Standings} current
 * @param {ListedNames} names
 */
export function controls(current, names) {
  const element = h("div.actions");
  const act = (/** @type {(standings: Standings) => unknown} */ work) => () => work(current());
  const show = live(element, (/** @type {ReturnType<typeof permissions>} */ may) => {
    const start = button(t("Start the tournament"), act(startNow), ".primary");
    start.disabled = !may.start;
    return [
      may.callOff && start,
      may.enter && button(t("Enter"), act(enter), may.callOff ? "" : ".primary"),
      may.withdraw && button(t("Withdraw"), act(withdraw)),
      may.seeEntrants && button(t("Entrants"), () => openEntrants(current(), names)),
      (may.callOff || may.stop) && button(t("Settings"), act(openSettings)),
      may.callOff && button(t("Call off"), act(callOff)),
      may.stop && button(t("Stop"), act(stop)),
    ];
  });
  return { element, render: () => show(permissions(current())) };
}

/**
 * The entrants, with a way to remove each for an organiser.
 * @param {Standings} standings
 */
export function entrantList(standings) {
  const item = (/** @type {Row} */ row) => {
    const { name, status } = row;
    const you = name === session.name;
    const isUnfinished = standings.status !== "over" && !standings.ending;
    const mayRemove = organises(standings) && isUnfinished && !you && status !== "removed";
    const remove = singly(() => removeEntrant(standings, row));
    return h(
      "li",
      playerName(asShown(row), { you, [status]: status !== "in" }),
      mayRemove && iconButton("close", t("Remove {name}", { name: shownName(row) }), remove),
    );
  };
  return h("ul.lineup.entrants", standings.rows.map(item));
}

/** @param {Standings} standings */
function permissions(standings) {
  const isWaiting = standings.status === "waiting";
  const isRunning = standings.status === "playing" && !standings.ending;
  const status = ownRow(standings)?.status;
  return {
    start: Boolean(standings.expected_games),
    callOff: isWaiting && organises(standings),
    stop: isRunning && organises(standings),
    seeEntrants: !isWaiting && organises(standings),
    enter: !status && (isWaiting || (isRunning && Boolean(standings.late_entry))),
    withdraw: (isWaiting || isRunning) && ![undefined, "withdrawn", "removed"].includes(status),
  };
}

/** @param {Standings} standings */
async function enter({ tournament }) {
  if (await ensureName()) await connection.request("enter", { tournament });
}

/** @param {Standings} standings */
async function withdraw({ tournament, status }) {
  const forGood = status !== "waiting";
  const consequence = t("You lose the games that you still had to play, and can’t come back.");
  if (forGood && !(await confirm(t("Withdraw?"), consequence, t("Withdraw")))) return;
  await connection.request("withdraw", { tournament, for_good: forGood });
}

/** @param {Standings} standings */
async function startNow(standings) {
  const { tournament, swiss, expected_games = 0 } = standings;
  if (expected_games > GAMES_WITHOUT_ASKING && !swiss) {
    const advice = `${outlookOf(standings)} ${t("Swiss pairing, under Settings, takes far fewer.")}`;
    if (!(await confirm(t("Start the tournament?"), advice, t("Start the tournament")))) return;
  }
  await connection.request("start_tournament", { tournament });
}

/** @param {Standings} standings */
async function callOff({ tournament }) {
  const consequence = t("No game will be played. This can’t be undone.");
  if (await confirm(t("Call off the tournament?"), consequence, t("Call off"))) {
    await connection.request("stop_tournament", { tournament });
  }
}

/** @param {Standings} standings */
async function stop({ tournament }) {
  const consequence = t("The games under way still count, and no others will be played.");
  if (await confirm(t("Stop the tournament?"), consequence, t("Stop"))) {
    await connection.request("stop_tournament", { tournament });
  }
}

/**
 * @param {Standings} standings
 * @param {Row} row
 */
async function removeEntrant({ tournament, status }, row) {
  const consequence =
    status === "waiting"
      ? t("They can’t enter again under this name.")
      : t("They lose their remaining games, and get no place. This can’t be undone.");
  if (
    await confirm(t("Remove {name}?", { name: isolated(shownName(row)) }), consequence, t("Remove"))
  ) {
    await connection.request("withdraw", { tournament, name: row.name, for_good: true });
  }
}

/**
 * @param {Standings} first
 * @param {ListedNames} names
 */
function openEntrants(first, names) {
  const list = h("div");
  const show = live(list, (/** @type {Standings} */ standings) => entrantList(standings));
  /** @param {Standings} standings */
  const render = (standings) => {
    const { tournament, status, ending, organiser, co_organisers, rows } = withNames(
      standings,
      names,
    );
    if (tournament !== first.tournament) return;
    // Only what the list shows, and in a fixed order, so that it stays still while games end.
    const lines = rows.map(({ name, listed_as, bot, status }) => ({
      name,
      listed_as,
      bot,
      status,
    }));
    lines.sort((one, other) => shownName(one).localeCompare(shownName(other)));
    show({ tournament, status, ending, organiser, co_organisers, rows: lines });
  };
  const content = (/** @type {unknown} */ _, /** @type {AbortSignal} */ signal) => {
    tournaments.on("change", render, signal);
    render(first);
    return list;
  };
  openDialog(t("Entrants"), content, ".wide");
}

/** @param {Standings} standings */
function openSettings(standings) {
  const { tournament, organiser } = standings;
  const options = tournamentOptions(standings, organiser === session.name);
  const content = (/** @type {() => void} */ close) =>
    form(options.element, t("Save"), async () => {
      await connection.request("change_tournament", { tournament, ...(await options.read()) });
      close();
    });
  openDialog(t("Settings"), content, ".wide");
}
