// A tournament before its start: the invitation and the entrants.

import { connection, session } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { href } from "../router.js";
import { button, h, iconButton, live, singly } from "../ui/dom.js";
import { count, isolated } from "../ui/format.js";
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
    h("div", h("h2", "Invitation code"), h("p.code", tournament)),
    linkBox("For people", href({ tournament })),
    copyBox("For bots", command),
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
      `Remove ${name}`,
      singly(() => request("withdraw", { name })),
    );
  const item = (row) =>
    h(
      "li",
      playerName(row, { you: row.name === me }),
      isOrganiser && row.name !== me && remove(row.name),
    );
  return [
    h("h2", count(rows.length, "entrant")),
    rows.length ? h("ul.lineup", rows.map(item)) : h("p.empty", "Nobody has entered yet."),
  ];
}

function controls(request, { organiser, isOrganiser, hasEntered, mayStart }) {
  const enter = async () => (await ensureName()) && request("enter");
  const start = button("Start the tournament", () => request("start_tournament"), ".primary");
  start.disabled = !mayStart;
  const starter = isOrganiser ? "you start" : `${isolated(organiser)} starts`;
  return [
    hasEntered &&
      h(
        "p.muted",
        `Keep this page open. Once ${starter} the tournament, it takes you to each of your games.`,
      ),
    h(
      "div.actions",
      isOrganiser && start,
      hasEntered
        ? button("Withdraw", () => request("withdraw"))
        : button("Enter", enter, isOrganiser ? "" : ".primary"),
    ),
  ];
}
