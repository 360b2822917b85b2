// A room: the waiting room or the game, with the players and the chat beside it.

import { ChainGame } from "../chain/game.js";
import { challengeRoom } from "../club/challenge-room.js";
import { nextGame } from "../club/next-game.js";
import { tournamentNote } from "../contest/own-place.js";
import { t } from "../language/text.js";
import { History } from "../net/history.js";
import { notificationOffer } from "../push/switch.js";
import { RaceGame } from "../race/game.js";
import { hasFreeSeat } from "../race/progress.js";
import { followClass } from "../teaching/again.js";
import { hostExtras } from "../teaching/controls.js";
import { fill, h } from "../ui/dom.js";
import { describeSettings, GAMES } from "../ui/format.js";
import { setTitle } from "../ui/title.js";
import { roomActions } from "./actions.js";
import { chat } from "./chat.js";
import { ratingOf } from "./rating.js";
import { withdrawOnLeaving } from "./rematch-offers.js";
import { removalNotice } from "./removal.js";
import { viewRoom } from "./roster.js";
import { waitingRoom } from "./waiting.js";

const VIEWS = { chain: ChainGame, sums: RaceGame, words: RaceGame };

export async function roomPage(id, signal) {
  const room = await viewRoom(id, signal);
  if (signal.aborted) return null;
  const page = h("div");
  let visit = null;
  let wasRemoved = null;

  const show = () => {
    if (room.isRemoved === wasRemoved) return;
    if (wasRemoved && !room.now.seat && hasFreeSeat(room)) room.request("join");
    wasRemoved = room.isRemoved;
    visit?.abort();
    visit = new AbortController();
    fill(page, room.isRemoved ? removalNotice() : roomView(room, visit.signal));
  };
  signal.addEventListener("abort", () => visit.abort());
  room.on("change", show, signal);
  show();
  followClass(room, signal);
  withdrawOnLeaving(room, signal);
  setTitle(room.now.title || GAMES[room.now.game]);
  return page;
}

function roomView(room, signal) {
  const history = new History(room, signal);
  const stage = h("div.room-stage");
  const panels = h("div.stack");
  let shown = null;

  const showPhase = () => {
    const phase = room.now.state ? "game" : "waiting";
    if (phase === shown) return;
    shown = phase;
    const waiting = room.now.challenge ? challengeRoom : waitingRoom;
    if (phase === "waiting") return fill(stage, waiting(room, signal));
    const game = new VIEWS[room.now.game](room, history, signal);
    fill(stage, game.stage);
    const next = room.isSlow && room.now.seat > 0 && nextGame(room, history, game, signal);
    const offer = next && notificationOffer(room, signal);
    fill(panels, next, game.panel, offer, roomActions(room, history, game, signal));
    scrollTo(0, 0);
  };

  room.on("change", showPhase, signal);
  showPhase();
  return h(
    "div.room",
    stage,
    h(
      "div.room-side",
      about(room.now, ratingOf(room, signal), signal),
      hostExtras(room, signal),
      panels,
      chat(room, history, signal),
    ),
  );
}

function about(room, rating, signal) {
  const { game, title, settings, private: unlisted, tournament } = room;
  return h(
    "header.about",
    h("h1", h("bdi", title || GAMES[game]), rating.tag, unlisted && h("span.tag", t("private"))),
    h("p.muted", title && `${GAMES[game]} · `, describeSettings(game, settings, room.own_puzzles)),
    rating.note,
    tournament && tournamentNote(tournament, signal),
  );
}
