// The dialog that waits for a rated game. The match itself calls you to its room.

import { connection, rooms, session } from "../app.js";
import { t } from "../language/text.js";
import { form, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { checkField, choiceField, fieldRow, numberField } from "../ui/fields.js";
import { GAMES } from "../ui/format.js";
import { storage } from "../ui/storage.js";
import { MOST_SEATS } from "./settings.js";

export function openMatchmaking() {
  return openDialog(t("Find an opponent"), (close, signal) => {
    const game = choiceField(t("Game"), Object.entries(GAMES), "chain");
    const seats = numberField(t("Players"), { min: 2, max: MOST_SEATS.chain, value: 2 });
    const peopleOnly = checkField(t("People only, no bots"), storage.get("peopleOnly"));

    const search = async () => {
      const wish = { game: game.value, seats: seats.value, bots: !peopleOnly.value };
      storage.set("peopleOnly", peopleOnly.value);
      rooms.on("called", () => close(), signal);
      await stayInQueue(wish, signal);
      choices.replaceWith(searching(wish, close));
    };
    const choices = form(
      [game.element, fieldRow(seats), peopleOnly.element],
      t("Find a game"),
      search,
    );
    return choices;
  });
}

async function stayInQueue(wish, signal) {
  const { game, seats } = wish;
  signal.addEventListener("abort", () =>
    connection.request("unqueue", { game, seats }).catch(() => {}),
  );
  await connection.request("queue", wish);
  // The server forgets whoever disconnects.
  session.on("welcome", () => connection.request("queue", wish), signal);
}

function searching({ game, seats, bots }, close) {
  const looking =
    seats === 2 ? t("Looking for an opponent…") : t("Looking for {n} opponents…", { n: seats - 1 });
  const against = bots ? t("people or bots") : t("people only");
  return h(
    "div.searching",
    h(
      "div.pulse",
      [1, 2, 3].map((seat) => h("i.orb", { "data-seat": seat })),
    ),
    h("h3", { role: "status" }, looking),
    h("p.muted", `${GAMES[game]} · ${against}. ${t("The game starts at once, so stay close.")}`),
    button(t("Cancel"), () => close()),
  );
}
