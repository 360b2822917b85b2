// A room before its game: who is there, the invitation, and the host's controls.

import { session } from "../app.js";
import { lesson } from "../chain/lesson.js";
import { thumbnail } from "../chain/thumbnail.js";
import { withMenu } from "../club/player-menu.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { isHall } from "../net/mirror.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { playerName, seatBadge } from "../ui/people.js";
import { linkBox } from "../ui/share.js";
import { addBot, levelField } from "./house-bots.js";
import { leave } from "./leaving.js";
import { asShown } from "./names.js";
import { outcomeStatus } from "./outcome.js";
import { readmitButton, removeButton } from "./removal.js";

export function waitingRoom(room, signal) {
  const parts = { heading: h("div"), seats: h("ul.lineup"), controls: h("div.actions") };
  const showHeading = live(parts.heading, ([title, detail]) => [
    h("h2", title),
    h("p.muted", detail),
  ]);
  const showSeats = live(parts.seats, (lineup) => seatList(room, lineup));
  const showControls = live(parts.controls, (may) => controls(room, may));
  const invitation = h("div.stack", linkBox(t("Invitation link"), href({ room: room.id })));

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
      parts.controls,
      invitation,
      parts.seats,
      readmitButton(room, signal),
    ),
    isChain && h("section.card", { "aria-label": t("How to play") }, lesson(signal)),
  );
}

export function boardRows({ board, map, width, height }) {
  return board ?? session.welcome.maps?.[map] ?? Array(height).fill(".".repeat(width));
}

function fewestPlayers(game) {
  return game === "chain" ? 2 : 1;
}

function permissions({ now, host, isHost, moderates, isRematch }) {
  const isOpen = now.status === "waiting" && !now.tournament && !isRematch;
  const hasRoom = isOpen && now.players.length < now.settings.seats;
  const isAwaited = isRematch && now.status === "waiting" && now.lineup.includes(session.name);
  const manages = isOpen && moderates;
  const leadsRematch =
    isRematch && now.status === "waiting" && now.seat > 0 && (isHost || !now.online.includes(host));
  const hasEnough = now.players.length >= fewestPlayers(now.game);
  return {
    invite: isOpen && !now.group && (now.seat > 0 || isHost),
    join: (hasRoom || isAwaited) && !now.seat,
    leave: now.status === "waiting" && !now.tournament && (now.seat > 0 || isHost),
    manage: manages,
    addBot: manages && hasRoom && session.welcome.house_bots?.length > 0,
    start: manages && hasEnough,
    startEarly: leadsRematch && hasEnough,
  };
}

function heading({ now, host, moderates, isHost, isRematch }) {
  const { status, game, players, settings, seat } = now;
  if (now.result?.reason === "forfeit" && seat) return [t("You win"), outcomeStatus(now).detail];
  if (status === "over") return [t("This room is closed"), outcomeStatus(now).detail];
  if (now.tournament)
    return [t("Your game is about to start"), t("Waiting for everyone to show up.")];
  if (isRematch) return [t("Rematch"), t("It starts as soon as everyone has accepted.")];
  if (!host && !seat)
    return [t("This room has no host"), t("The next person to take a seat becomes the host.")];
  const missing = fewestPlayers(game) - players.length;
  const name = isolated(host);
  const when = now.auto_start
    ? t("The game starts when every seat is taken.")
    : t("The game starts when {name} says so.", { name });
  if (moderates && now.group)
    return [t("Ready when you are"), t("Your pupils find it on their own page, with no code.")];
  if (isHost && missing > 0)
    return [
      t("Invite your friends"),
      t("It takes {n} more {n|player|players} to start.", { n: missing }),
    ];
  if (isHost) return [t("Ready when you are"), t("Start once everyone is here.")];
  if (seat) return [t("You are in"), when];
  const title =
    players.length < settings.seats ? t("Join {name}’s game", { name }) : t("This room is full");
  return [title, when];
}

function lineupOf(room, may) {
  const { now, host, isRematch, isSlow } = room;
  const describe = (player, index) => ({
    seat: index + 1,
    player,
    tags: {
      you: index + 1 === now.seat,
      host: player.name === host,
      offline: !isSlow && !now.online.includes(player.name),
    },
    removable: may.manage && index + 1 !== now.seat,
  });
  // A hall doesn't tell its pupils who else comes in.
  if (isHall(now) && !room.moderates) {
    const own = now.players.map(describe).filter(({ tags }) => tags.you);
    return { seated: own, free: 0, awaited: [] };
  }
  const free = now.status === "waiting" ? now.settings.seats - now.players.length : 0;
  const isAwaited = (name) => free > 0 && !now.players.some((player) => player.name === name);
  const awaited = isRematch ? now.lineup.filter(isAwaited).map((name) => room.listedAs(name)) : [];
  return { seated: now.players.map(describe), free: free - awaited.length, awaited };
}

function seatList(room, { seated, free, awaited }) {
  const item = ({ seat, player, tags, removable }) =>
    h(
      "li",
      { class: { mine: tags.you } },
      seatBadge(seat),
      withMenu(playerName(asShown(player), tags), player, room.id),
      removable && removeButton(room, player.name),
    );
  return [
    seated.map(item),
    awaited.map((name) => h("li.vacant", h("span.badge"), playerName({ name }))),
    free > 0 && h("li.vacant", h("span.badge"), t("{n} free {n|seat|seats}", { n: free })),
  ];
}

function controls(room, may) {
  const join = async () => (await ensureName()) && room.request("join");
  const start = button(t("Start the game"), () => room.request("start"), ".primary");
  start.disabled = !may.start;
  return [
    may.manage && start,
    may.startEarly &&
      button(t("Start without the others"), () => room.request("start"), ".primary"),
    may.join && button(t("Take a seat"), join, may.manage ? "" : ".primary.large"),
    may.addBot && botAdder(room),
    may.leave && button(t("Leave"), () => leave(room), ".plain.apart"),
  ];
}

function botAdder(room) {
  const level = levelField(t("Bot’s level"), "medium");
  const add = button(t("Add a bot"), () => addBot(room, level.value));
  return h("div.joined", add, level.input);
}
