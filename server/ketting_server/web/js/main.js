// Starts the page: connects, and shows the view that the address asks for.

import { startAnnouncements } from "./announcement.js";
import { connection, session } from "./app.js";
import { startCalls } from "./contest/calls.js";
import { leaderboardPage } from "./contest/leaderboard.js";
import { playerPage } from "./contest/player.js";
import { tournamentPage } from "./contest/tournament.js";
import { acceptSlipLinks } from "./group/joining.js";
import { startOwnGroups } from "./group/own.js";
import { groupPage } from "./group/page.js";
import { startHeader } from "./header.js";
import { acceptIdentityLinks } from "./identity/import.js";
import { startPasswordGate } from "./identity/password.js";
import { isOwnName } from "./identity/replacing.js";
import { finishSwitch } from "./identity/switching.js";
import { leaguePage } from "./league/page.js";
import { lobbyPage } from "./lobby/page.js";
import { Refusal } from "./net/connection.js";
import { roomPage } from "./room/page.js";
import { startRouter } from "./router.js";
import { startSummons } from "./summons.js";
import { projectorPage } from "./teaching/projector.js";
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
startHeader();
startSummons();
startCalls();
startAnnouncements();
startPasswordGate();
acceptSlipLinks();
acceptIdentityLinks(session.start(isOwnName));
const inAnyCase = (view) => (code, signal) => view(code.toLowerCase(), signal);
startRouter(
  {
    room: inAnyCase(roomPage),
    tournament: inAnyCase(tournamentPage),
    league: inAnyCase(leaguePage),
    projector: inAnyCase(projectorPage),
    group: inAnyCase(groupPage),
    leaderboard: leaderboardPage,
    player: playerPage,
  },
  lobbyPage,
);
finishSwitch();
