// A room before its game: who is there, the invitation, and the host's controls.

import { rooms, session } from "../app.js";
import { lesson } from "../chain/lesson.js";
import { thumbnail } from "../chain/thumbnail.js";
import { ensureName } from "../identity/naming.js";
import { go, href } from "../router.js";
import { button, h, iconButton, live, singly } from "../ui/dom.js";
import { count, isolated } from "../ui/format.js";
import { playerName, seatBadge } from "../ui/people.js";
import { linkBox } from "../ui/share.js";
import { addBot, levelField } from "./house-bots.js";
import { outcomeStatus } from "./outcome.js";

export function waitingRoom(room, signal) {
  const parts = { heading: h("div"), seats: h("ul.lineup"), controls: h("div.actions") };
  const showHeading = live(parts.heading, ([title, detail]) => [
    h("h2", title),
    h("p.muted", detail),
  ]);
  const showSeats = live(parts.seats, (lineup) => seatList(room, lineup));
  const showControls = live(parts.controls, (may) => controls(room, may));
  const invitation = h("div.stack", linkBox("Invitation link", href({ room: room.id })));

  const render = () => {
    if (room.now.state) return;
    const may = permissions(room);
    showHeading(heading(room));
    showSeats(lineupOf(room, may));
    showControls(may);
    invitation.hidden = !may.invite;
  };
  room.on("change", render, signal);
  session.on("welcome", render, signal);
  render();

  const isChain = room.now.game === "chain";
  return h(
    "div.stack.waiting",
    h(
      "section.card.stack",
      h("header", parts.heading, isChain && thumbnail(boardRows(room.now.settings))),
      invitation,
      parts.seats,
      parts.controls,
    ),
    isChain && h("section.card", { "aria-label": "How to play" }, lesson(signal)),
  );
}

function boardRows({ board, map, width, height }) {
  return board ?? session.welcome.maps?.[map] ?? Array(height).fill(".".repeat(width));
}

function fewestPlayers(game) {
  return game === "chain" ? 2 : 1;
}

function permissions({ now, isHost, isRematch }) {
  const isOpen = now.status === "waiting" && !now.tournament && !isRematch;
  const hasRoom = isOpen && now.players.length < now.settings.seats;
  const manages = isOpen && isHost;
  return {
    invite: isOpen && (now.seat > 0 || isHost),
    join: hasRoom && !now.seat,
    leave: now.status === "waiting" && !now.tournament && (now.seat > 0 || isHost),
    manage: manages,
    addBot: manages && hasRoom && session.welcome.house_bots?.length > 0,
    start: manages && now.players.length >= fewestPlayers(now.game),
  };
}

function heading({ now, isHost, isRematch }) {
  const { status, game, players, settings, host, seat } = now;
  if (status === "over") return ["This room is closed", outcomeStatus(now).detail];
  if (now.tournament) return ["Your game is about to start", "Waiting for everyone to show up."];
  if (isRematch) return ["Rematch", "It starts as soon as everyone has accepted."];
  const missing = fewestPlayers(game) - players.length;
  const when = now.auto_start ? "when every seat is taken" : `when ${isolated(host)} says so`;
  if (isHost && missing > 0)
    return ["Invite your friends", `It takes ${count(missing, "more player")} to start.`];
  if (isHost) return ["Ready when you are", "Start once everyone is here."];
  if (seat) return ["You are in", `The game starts ${when}.`];
  const title =
    players.length < settings.seats ? `Join ${isolated(host)}’s game` : "This room is full";
  return [title, `The game starts ${when}.`];
}

function lineupOf({ now }, may) {
  const describe = (player, index) => ({
    player,
    tags: {
      you: index + 1 === now.seat,
      host: player.name === now.host,
      offline: !now.online.includes(player.name),
    },
    removable: may.manage && index + 1 !== now.seat,
  });
  const free = now.status === "waiting" ? now.settings.seats - now.players.length : 0;
  return { seated: now.players.map(describe), free };
}

function seatList(room, { seated, free }) {
  const remove = (name) =>
    iconButton(
      "close",
      `Remove ${name}`,
      singly(() => room.request("kick", { name })),
    );
  const item = ({ player, tags, removable }, index) =>
    h("li", seatBadge(index + 1), playerName(player, tags), removable && remove(player.name));
  return [seated.map(item), free > 0 && h("li.vacant", h("span.badge"), count(free, "free seat"))];
}

function controls(room, may) {
  const join = async () => (await ensureName()) && room.request("join");
  const leave = async () => {
    await rooms.leave(room);
    go(href());
  };
  const start = button("Start the game", () => room.request("start"), ".primary");
  start.disabled = !may.start;
  return [
    may.manage && start,
    may.join && button("Take a seat", join, may.manage ? "" : ".primary.large"),
    may.addBot && botAdder(room),
    may.leave && button("Leave", leave, ".plain.apart"),
  ];
}

function botAdder(room) {
  const level = levelField("Bot’s level", "medium");
  const add = button("Add a bot", () => addBot(room, level.value));
  return h("div.joined", add, level.input);
}
