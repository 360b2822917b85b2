// A tournament: its entrants before the start, and then live standings for a projector.

import { session, tournaments } from "../app.js";
import { t } from "../language/text.js";
import { button, h, live } from "../ui/dom.js";
import { describeSettings, GAMES, isolated } from "../ui/format.js";
import { download } from "../ui/share.js";
import { setTitle } from "../ui/title.js";
import { entrance } from "./entrance.js";
import { toCsv, toJson } from "./export.js";
import { fixtureList, openSchedule } from "./schedule.js";
import { standingsTables } from "./standings.js";

export async function tournamentPage(code, signal) {
  let latest = await tournaments.view(code, signal);
  const { tournament } = latest;
  const parts = { head: h("header"), body: h("div") };
  const page = h("div.tournament", parts.head, parts.body);
  const lobby = entrance(tournament);
  const results = standingsView(page, () => latest);
  const showHead = live(parts.head, head);

  const render = () => {
    const view = latest.status === "waiting" ? lobby : results;
    showHead(latest);
    view.show(latest);
    if (!view.element.parentNode) parts.body.replaceChildren(view.element);
  };
  const update = (standings) => {
    if (standings.tournament !== tournament) return;
    latest = standings;
    render();
  };
  tournaments.on("change", update, signal);
  session.on("welcome", render, signal);
  page.addEventListener("fullscreenchange", render);
  render();
  setTitle(latest.title || t("Tournament"));
  return page;
}

function head({ title, game, settings, organiser, status, played, total }) {
  const facts = [
    GAMES[game],
    describeSettings(game, settings),
    t("organised by {name}", { name: isolated(organiser) }),
  ];
  const stage =
    status === "over"
      ? t("Final standings")
      : t("{played} of {n} {n|game|games} played", { played, n: total });
  return [
    h(
      "div",
      h("h1", h("bdi", title || t("Tournament"))),
      h("p.muted", facts.filter(Boolean).join(" · ")),
    ),
    status !== "waiting" &&
      h("label.progress", stage, h("progress", { max: total || 1, value: played })),
  ];
}

function standingsView(page, current) {
  const parts = { table: h("div.tables"), games: h("section.stack") };
  const showRows = live(parts.table, ([rows, isProjected]) => standingsTables(rows, isProjected));
  const showGames = live(
    parts.games,
    (playing) => playing.length > 0 && [h("h2", t("Being played")), fixtureList(playing)],
  );

  const saveCsv = () => download(filename("csv"), "text/csv", toCsv(current()));
  const saveJson = () => download(filename("json"), "application/json", toJson(current()));
  const filename = (extension) => `standings-${current().tournament}.${extension}`;

  const side = h(
    "div.stack.aside",
    h(
      "div.actions.even",
      document.fullscreenEnabled && button(t("Projector view"), () => page.requestFullscreen()),
      button(t("All games"), () => openSchedule(current().tournament)),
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
  const show = ({ rows, playing }) => {
    showRows([rows, document.fullscreenElement === page]);
    showGames(playing);
  };
  return { element: h("div.standings", parts.table, side), show };
}
