// A tournament before its start: the invitation and the entrants.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { keyring } from "../net/keyring.js";
import { href } from "../router.js";
import { openCommand, ownCommand } from "../ui/command.js";
import { h, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { linkBox } from "../ui/share.js";
import { controls, entrantList, organises } from "./controls.js";
import { outlookOf, ownRow } from "./words.js";

export function entrance(tournament, current, names) {
  const parts = { advice: h("div.stack"), entrants: h("div.stack"), command: h("div.stack") };
  const buttons = controls(current, names);
  const showAdvice = live(parts.advice, (lines) => lines.map((line) => line && h("p.muted", line)));
  const showEntrants = live(parts.entrants, ([standings]) => entrants(standings));

  const showCommand = live(parts.command, ([, ...facts]) => botCommand(tournament, ...facts));
  const invitation = h(
    "section.card.stack",
    current().group
      ? h("p", t("Everybody in the class finds this tournament on their own page."))
      : [
          h("div", h("h2", t("Invitation code")), h("p.code", tournament)),
          linkBox(t("For people"), href({ tournament })),
        ],
    parts.command,
  );

  const show = (standings) => {
    showAdvice([outlookOf(standings), advice(standings)]);
    buttons.render();
    showEntrants([standings, session.name]);
    const hasRoster = Boolean(standings.group || standings.roster_size);
    showCommand([session.name, hasRoster, organises(standings)]);
  };
  const element = h(
    "div.entrance",
    h("section.card.stack", buttons.element, parts.advice, parts.entrants),
    invitation,
  );
  return { element, show };
}

function botCommand(tournament, hasRoster, isOrganiser) {
  const command = "ketting bot --tournament";
  // A bot needs a name of its own, which takes the server's password and is on no roster.
  const lacksPassword = session.welcome.needs_password && !keyring.password;
  if (!hasRoster && !lacksPassword) return openCommand(t("For bots"), command, { tournament });
  if (!session.name || (hasRoster && isOrganiser)) return null;
  return ownCommand(t("Let a bot play under your name"), `${command} ${tournament}`);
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
  if (standings.slow) return t("Nobody has to stay: your games will wait under Your games.");
  if (starts_at) return t("Have this page open by then, and it takes you to each of your games.");
  return organises(standings)
    ? t("Keep this page open. Once you start the tournament, it takes you to each of your games.")
    : t(
        "Keep this page open. Once {name} starts the tournament, it takes you to each of your games.",
        { name: isolated(organiser) },
      );
}
