// A tournament before its start: the invitation and the entrants.

import { connection, session } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { button, h, iconButton, live, singly } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { playerName } from "../ui/people.js";
import { copyBox, linkBox, serverAddress } from "../ui/share.js";
import { shellCommand } from "../ui/shell.js";

export function entrance(tournament) {
  const request = (type, fields) => connection.request(type, { tournament, ...fields });
  const parts = { controls: h("div.stack"), entrants: h("div.stack") };
  const showControls = live(parts.controls, (role) => controls(request, role));
  const showEntrants = live(parts.entrants, (list) => entrants(request, list));

  const command = shellCommand(
    "ketting",
    "bot",
    "--server",
    serverAddress(),
    "--tournament",
    tournament,
  );
  const invitation = h(
    "section.card.stack",
    h("div", h("h2", t("Invitation code")), h("p.code", tournament)),
    linkBox(t("For people"), href({ tournament })),
    copyBox(t("For bots"), command),
  );

  const show = ({ organiser, rows }) => {
    const isOrganiser = organiser === session.name;
    const hasEntered = rows.some((row) => row.name === session.name);
    showControls({ organiser, isOrganiser, hasEntered, mayStart: rows.length >= 2 });
    showEntrants({ rows, isOrganiser, me: session.name });
  };
  const element = h(
    "div.entrance",
    h("section.card.stack", parts.entrants, parts.controls),
    invitation,
  );
  return { element, show };
}

function entrants(request, { rows, isOrganiser, me }) {
  const remove = (name) =>
    iconButton(
      "close",
      t("Remove {name}", { name }),
      singly(() => request("withdraw", { name })),
    );
  const item = (row) =>
    h(
      "li",
      playerName(row, { you: row.name === me }),
      isOrganiser && row.name !== me && remove(row.name),
    );
  return [
    h("h2", t("{n} {n|entrant|entrants}", { n: rows.length })),
    rows.length ? h("ul.lineup", rows.map(item)) : h("p.empty", t("Nobody has entered yet.")),
  ];
}

function controls(request, { organiser, isOrganiser, hasEntered, mayStart }) {
  const enter = async () => (await ensureName()) && request("enter");
  const start = button(t("Start the tournament"), () => request("start_tournament"), ".primary");
  start.disabled = !mayStart;
  const advice = isOrganiser
    ? t("Keep this page open. Once you start the tournament, it takes you to each of your games.")
    : t(
        "Keep this page open. Once {name} starts the tournament, it takes you to each of your games.",
        { name: isolated(organiser) },
      );
  return [
    hasEntered && h("p.muted", advice),
    h(
      "div.actions",
      isOrganiser && start,
      hasEntered
        ? button(t("Withdraw"), () => request("withdraw"))
        : button(t("Enter"), enter, isOrganiser ? "" : ".primary"),
    ),
  ];
}
