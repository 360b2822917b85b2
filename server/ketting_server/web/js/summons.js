// Makes sure that you miss no game of yours, wherever on the page you are.

import { rooms } from "./app.js";
import { ownRooms } from "./club/own-rooms.js";
import { t } from "./language/text.js";
import { go, href } from "./router.js";
import { h, live } from "./ui/dom.js";
import { GAMES } from "./ui/format.js";
import { setAlert } from "./ui/title.js";

export function startSummons() {
  const showCall = live(document.querySelector("#summons"), (game) => game && call(game));

  const render = () => {
    const running = rooms.mine.filter((room) => room.isPlaying);
    const invitation = ownRooms.invitations.length > 0 ? t("A challenge") : "";
    setAlert(running.some((room) => room.isMyTurn) ? t("Your turn") : invitation);
    // One line for the most pressing game, however many there are. The lobby lists them all.
    const others = running.filter((room) => room.id !== rooms.viewed && !room.isSlow);
    const room = others.find((other) => other.isMyTurn) ?? others[0];
    showCall(room && { id: room.id, game: room.now.game, isMyTurn: room.isMyTurn });
  };
  rooms.on("change", render);
  ownRooms.on("change", render);

  rooms.on("called", (room) => {
    const busy = rooms.onView?.isPlaying && !rooms.onView.isSlow;
    if (!busy) go(href({ room: room.id }));
  });
}

function call({ id, game, isMyTurn }) {
  const values = { game: GAMES[game] };
  return h(
    "a",
    { href: href({ room: id }), class: { urgent: isMyTurn } },
    h("span", isMyTurn ? t("{game}: your turn", values) : t("{game}: still on", values)),
    h("strong", t("Go back")),
  );
}
