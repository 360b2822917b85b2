// A tournament before its start: the invitation and the entrants.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { copyBox, linkBox, serverAddress } from "../ui/share.js";
import { shellCommand } from "../ui/shell.js";
import { controls, entrantList, organises } from "./controls.js";
import { outlookOf, ownRow } from "./words.js";

export function entrance(tournament, current, names) {
  const parts = { advice: h("div.stack"), entrants: h("div.stack") };
  const buttons = controls(current, names);
  const showAdvice = live(parts.advice, (lines) => lines.map((line) => line && h("p.muted", line)));
  const showEntrants = live(parts.entrants, ([standings]) => entrants(standings));

  const command = shellCommand(
    "ketting",
    "bot",
    "--server",
    serverAddress(),
    "--tournament",
    tournament,
    ...(session.welcome.needs_password ? ["--password", "PASSWORD"] : []),
  );
  const invitation = h(
    "section.card.stack",
    current().group
      ? h("p", t("Everybody in the class finds this tournament on their own page."))
      : [
          h("div", h("h2", t("Invitation code")), h("p.code", tournament)),
          linkBox(t("For people"), href({ tournament })),
        ],
    copyBox(t("For bots"), command),
  );

  const show = (standings) => {
    showAdvice([outlookOf(standings), advice(standings)]);
    buttons.render();
    showEntrants([standings, session.name]);
  };
  const element = h(
    "div.entrance",
    h("section.card.stack", buttons.element, parts.advice, parts.entrants),
    invitation,
  );
  return { element, show };
}

function entrants(standings) {
  const n = standings.rows.length;
  return [
    h("h2", t("{n} {n|entrant|entrants}", { n })),
    n ? entrantList(standings) : h("p.empty", t("Nobody has entered yet.")),
  ];
}

function advice(standings) {
  const { organiser, roster_size, starts_at } = standings;
  if (!ownRow(standings)) {
    const listed = t("There is a roster of {n} {n|name|names}: enter under your real name.", {
      n: roster_size ?? 0,
    });
    return roster_size && !standings.group && listed;
  }
  if (starts_at) return t("Have this page open by then, and it takes you to each of your games.");
  return organises(standings)
    ? t("Keep this page open. Once you start the tournament, it takes you to each of your games.")
    : t(
        "Keep this page open. Once {name} starts the tournament, it takes you to each of your games.",
        { name: isolated(organiser) },
      );
}
