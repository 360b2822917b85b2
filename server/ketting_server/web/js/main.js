// Starts the page: connects, and shows the view that the address asks for.

import { startAnnouncements } from "./announcement.js";
import { connection, rooms, session } from "./app.js";
import { startNewsFromAfar } from "./chain/afar.js";
import { startAvailability } from "./club/available.js";
import { startNotices } from "./club/notices.js";
import { startOwnRooms } from "./club/own-rooms.js";
import { startCalls } from "./contest/calls.js";
import { acceptSlipLinks } from "./group/joining.js";
import { startOwnGroups } from "./group/own.js";
import { socket } from "./head-start.js";
import { startHeader } from "./header.js";
import { acceptIdentityLinks } from "./identity/import.js";
import { startPasswordGate } from "./identity/password.js";
import { isOwnName } from "./identity/replacing.js";
import { finishSwitch } from "./identity/switching.js";
import { Refusal } from "./net/connection.js";
import { startPushes } from "./push/following.js";
import { roomPage } from "./room/page.js";
import { startRouter } from "./router.js";
import { startSummons } from "./summons.js";
import { toast } from "./ui/toast.js";

// A refusal is written for a person, so whichever one a view leaves alone is simply shown.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});

// A phone that was locked may hold a socket that is long dead.
document.addEventListener("visibilitychange", () => document.hidden || connection.check());
addEventListener("online", () => connection.check());

startOwnGroups();
startOwnRooms();
startAvailability();
startHeader();
startNotices();
startSummons();
startCalls();
startNewsFromAfar();
startAnnouncements();
startPasswordGate();
acceptSlipLinks();
connection.adopt(socket);
const opened = session.start(isOwnName);
acceptIdentityLinks(opened);
startPushes(opened);
const inAnyCase = (view) => (code, signal) => view(code.toLowerCase(), signal);
startRouter(
  {
    // A game can call you from any view, so the room's code always comes along.
    room: async (code, signal) => {
      rooms.expect(code.toLowerCase(), signal);
      return inAnyCase(roomPage);
    },
    tournament: async () => inAnyCase((await import("./contest/tournament.js")).tournamentPage),
    league: async () => inAnyCase((await import("./league/page.js")).leaguePage),
    projector: async () => inAnyCase((await import("./teaching/projector.js")).projectorPage),
    group: async () => inAnyCase((await import("./group/page.js")).groupPage),
    leaderboard: async () => (await import("./contest/leaderboard.js")).leaderboardPage,
    player: async () => (await import("./contest/player.js")).playerPage,
  },
  async () => (await import("./lobby/page.js")).lobbyPage,
);
finishSwitch();
