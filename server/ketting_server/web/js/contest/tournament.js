// A tournament: its entrants before the start, and then live standings for a projector.

import { session, tournaments } from "../app.js";
import { listedNames } from "../group/names.js";
import { classLink } from "../group/words.js";
import { t } from "../language/text.js";
import { button, h, live } from "../ui/dom.js";
import { describeSettings, GAMES, isolated, listed } from "../ui/format.js";
import { download } from "../ui/share.js";
import { setTitle } from "../ui/title.js";
import { controls } from "./controls.js";
import { entrance } from "./entrance.js";
import { toCsv, toJson } from "./export.js";
import { openFaults } from "./faults.js";
import { fitNames } from "./fitting.js";
import { ownProgress } from "./own-place.js";
import { fixtureList, openSchedule, renamed } from "./schedule.js";
import { standingsTables } from "./standings.js";
import { stageOf, startTime, titleOf, withNames } from "./words.js";

export async function tournamentPage(code, signal) {
  let latest = await tournaments.view(code, signal);
  const { tournament } = latest;
  const names = await listedNames(latest.group, signal);
  if (signal.aborted) return null;
  latest = tournaments.get(tournament) ?? latest;
  const current = () => withNames(latest, names);
  const parts = { head: h("header"), body: h("div") };
  const page = h("div.tournament", parts.head, parts.body);
  const lobby = entrance(tournament, current, names);
  const results = standingsView(page, current, names);
  const showHead = live(parts.head, head);

  const render = () => {
    const view = latest.status === "waiting" ? lobby : results;
    showHead(latest);
    view.show(current());
    if (!view.element.parentNode) parts.body.replaceChildren(view.element);
  };
  const update = (standings) => {
    if (standings.tournament !== tournament) return;
    latest = standings;
    render();
  };
  tournaments.on("change", update, signal);
  names.on("change", render, signal);
  session.on("welcome", render, signal);
  page.addEventListener("fullscreenchange", render);
  render();
  setTitle(titleOf(latest));
  return page;
}

function head(standings) {
  const { game, settings, swiss, rated, organiser, co_organisers = [] } = standings;
  const { status, ending, starts_at, played, total } = standings;
  const facts = [
    GAMES[game],
    describeSettings(game, settings),
    swiss && t("Swiss"),
    rated === false && t("unrated"),
    t("organised by {name}", { name: listed([organiser, ...co_organisers].map(isolated)) }),
  ];
  const bar = !ending && h("progress", { max: total || 1, value: played });
  return [
    h(
      "div",
      h("h1", h("bdi", titleOf(standings))),
      h("p.muted", facts.filter(Boolean).join(" · ")),
      classLink(standings.group),
    ),
    starts_at && h("p.progress", startTime(starts_at)),
    status !== "waiting" && h("label.progress", { class: { ending } }, stageOf(standings), bar),
  ];
}

function standingsView(page, current, names) {
  const parts = { news: h("p"), table: h("div.tables"), games: h("section.stack") };
  const buttons = controls(current, names);
  const fit = fitNames(parts.table);
  const showRows = live(parts.table, ([rows, isProjected]) => standingsTables(rows, isProjected));
  const showGames = live(
    parts.games,
    (playing) => playing.length > 0 && [h("h2", t("Being played")), fixtureList(playing)],
  );

  const saveCsv = async () => download(filename("csv"), "text/csv", await toCsv(current()));
  const saveJson = () => download(filename("json"), "application/json", toJson(current()));
  const filename = (extension) => `standings-${current().tournament}.${extension}`;

  const top = h("div.top", parts.news, buttons.element);
  const side = h(
    "div.stack.aside",
    h(
      "div.actions.even",
      document.fullscreenEnabled && button(t("Projector view"), () => page.requestFullscreen()),
      button(t("All games"), () => openSchedule(current().tournament, names)),
      current().game === "chain" && button(t("Faults"), () => openFaults(current().rows)),
      button(t("Export CSV"), saveCsv),
      button(t("Export JSON"), saveJson),
    ),
    h(
      "p.muted.small",
      t(
        "A point for each rival that you beat, and half for a tie. Equal points go by the tie-break, which adds up the points of those you beat, and then by wins.",
      ),
    ),
    parts.games,
  );
  const show = (standings) => {
    parts.news.textContent = ownProgress(standings);
    showRows([standings.rows, document.fullscreenElement === page]);
    const isOwn = (fixture) => fixture.names.includes(session.name);
    const ownFirst = standings.playing.toSorted((one, other) => isOwn(other) - isOwn(one));
    showGames(renamed(ownFirst, names));
    buttons.render();
    fit();
  };
  return { element: h("div.standings", top, parts.table, side), show };
}
