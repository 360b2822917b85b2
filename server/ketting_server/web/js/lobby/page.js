// The lobby: ways to start a game, the rules, and the rooms that are there now.

import { rooms, session } from "../app.js";
import { lesson } from "../chain/lesson.js";
import { openTournamentForm } from "../contest/create.js";
import { openClassForm } from "../group/create.js";
import { ownClasses } from "../group/own-list.js";
import { ensureName } from "../identity/naming.js";
import { recoveryPrompt } from "../identity/recovery.js";
import { language, t } from "../language/text.js";
import { openLeagueForm } from "../league/settings.js";
import { addBot, levelField } from "../room/house-bots.js";
import { go, href } from "../router.js";
import { button, h, icon } from "../ui/dom.js";
import { storage } from "../ui/storage.js";
import { codeBox } from "./code-box.js";
import { openRoomForm } from "./create.js";
import { roomLists } from "./lists.js";
import { openMatchmaking } from "./matchmaking.js";
import { unfinishedGames } from "./own-games.js";

// A small board makes for a short first game, and the computer is patient.
const COMPUTER_GAME = { width: 6, height: 6, move_ms: 600_000 };

export async function lobbyPage(signal) {
  const hero = h(
    "section.hero",
    h(
      "div.stack",
      h("h1", t("One orb can turn the whole board.")),
      h("p.lead", t("Chain reaction for 2 to 9 players, and their bots. Send a link, and play.")),
      h(
        "div.actions",
        computerButton(),
        button([icon("friends"), t("Play with friends")], named(openRoomForm), ".large"),
      ),
      codeBox(),
    ),
    h("section.card", { "aria-label": t("How to play") }, lesson(signal)),
  );
  const ways = h(
    "div.ways",
    way("search", t("Find an opponent"), t("A rated game"), openMatchmaking),
    way("sums", t("Sum puzzle"), t("Solo, three rounds"), () => playAlone("sums")),
    way("words", t("Word values"), t("Solo, three rounds"), () => playAlone("words")),
    way("board", t("Teach a lesson"), t("Your own puzzles"), () => openRoomForm({ lesson: true })),
    way("trophy", t("Run a tournament"), t("For a class or a club"), openTournamentForm),
    way("chain", t("Open a league"), t("Pupils hand in programs"), openLeagueForm),
    way("friends", t("Make a class"), t("The same pupils all year"), openClassForm),
  );
  return h(
    "div.lobby",
    { class: { returning: session.name } },
    ownClasses(signal),
    unfinishedGames(signal),
    hero,
    ways,
    recoveryPrompt(signal),
    roomLists(signal),
  );
}

function named(work) {
  return async () => (await ensureName()) && work();
}

function way(symbol, title, detail, work) {
  return button(
    [icon(symbol), h("span", h("strong", title), " ", h("small", detail))],
    named(work),
    ".way",
  );
}

function computerButton() {
  if (!session.welcome.house_bots?.length) return null;
  const level = levelField(t("Computer’s level"), storage.get("level") ?? "easy");
  const play = async () => {
    storage.set("level", level.value);
    const room = await rooms.create({ game: "chain", settings: COMPUTER_GAME, private: true });
    try {
      await addBot(room, level.value);
    } finally {
      go(href({ room: room.id }));
    }
  };
  return h(
    "div.joined.primary",
    button(t("Play the computer"), named(play), ".primary.large"),
    level.input,
  );
}

async function playAlone(game) {
  const settings = { round_ms: 300_000, ...(game === "words" && { language }) };
  const room = await rooms.create({ game, settings, private: true });
  go(href({ room: room.id }));
}
