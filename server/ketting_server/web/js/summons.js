// Makes sure that you miss no game of yours, wherever on the page you are.

import { rooms } from "./app.js";
import { go, href } from "./router.js";
import { h, live } from "./ui/dom.js";
import { GAMES } from "./ui/format.js";
import { setAlert } from "./ui/title.js";

export function startSummons() {
  const showOthers = live(document.querySelector("#summons"), (others) => others.map(call));

  rooms.on("change", () => {
    const running = rooms.mine.filter((room) => room.isPlaying);
    setAlert(running.some((room) => room.isMyTurn) ? "Your turn" : "");
    showOthers(
      running
        .filter((room) => room.id !== rooms.viewed)
        .map(({ id, now, isMyTurn }) => ({ id, game: now.game, isMyTurn })),
    );
  });

  rooms.on("called", (room) => {
    const busy = rooms.mine.some((other) => other.id === rooms.viewed && other.isPlaying);
    if (!busy) go(href({ room: room.id }));
  });
}

function call({ id, game, isMyTurn }) {
  return h(
    "a",
    { href: href({ room: id }), class: { urgent: isMyTurn } },
    `${GAMES[game]}: ${isMyTurn ? "it is your turn" : "your game is on"}`,
    h("strong", "Go back"),
  );
}
