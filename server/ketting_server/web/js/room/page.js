// A room: the waiting room or the game, with the players and the chat beside it.

import { rooms, session } from "../app.js";
import { ChainGame } from "../chain/game.js";
import { tournamentNote } from "../contest/own-place.js";
import { t } from "../language/text.js";
import { History } from "../net/history.js";
import { RaceGame } from "../race/game.js";
import { go, href } from "../router.js";
import { hostExtras } from "../teaching/controls.js";
import { fill, h } from "../ui/dom.js";
import { describeSettings, GAMES } from "../ui/format.js";
import { setTitle } from "../ui/title.js";
import { toast } from "../ui/toast.js";
import { roomActions } from "./actions.js";
import { chat } from "./chat.js";
import { ratingOf } from "./rating.js";
import { waitingRoom } from "./waiting.js";

const VIEWS = { chain: ChainGame, sums: RaceGame, words: RaceGame };

export async function roomPage(id, signal) {
  const room = await rooms.view(id, signal);
  if (signal.aborted) return null;
  const history = new History(room, signal);
  const stage = h("div.room-stage");
  const panels = h("div.stack");
  let shown = null;

  const showPhase = () => {
    const phase = room.now.state ? "game" : "waiting";
    if (phase === shown) return;
    shown = phase;
    if (phase === "waiting") return fill(stage, waitingRoom(room, signal));
    const game = new VIEWS[room.now.game](room, history, signal);
    fill(stage, game.stage);
    fill(panels, game.panel, roomActions(room, history, game.actions, signal));
    scrollTo(0, 0);
  };

  const leaveIfRemoved = ({ type, kicked, name, cause, seat }) => {
    const fromRace = cause === "removed" && seat === room.now.seat && !room.now.tournament;
    if (!fromRace && (type !== "left" || !kicked || name !== session.name)) return;
    toast(t("The host removed you from the room"));
    go(href());
  };

  room.on("change", showPhase, signal);
  room.on("change", leaveIfRemoved, signal);
  showPhase();
  setTitle(GAMES[room.now.game]);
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

function about({ game, settings, private: unlisted, tournament }, rating, signal) {
  return h(
    "header.about",
    h("h1", GAMES[game], rating.tag, unlisted && h("span.tag", t("private"))),
    h("p.muted", describeSettings(game, settings)),
    rating.note,
    tournament && tournamentNote(tournament, signal),
  );
}
