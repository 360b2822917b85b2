// The dialog that opens a room.

import { rooms } from "../app.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkField } from "../ui/fields.js";
import { gameSettings } from "./settings.js";

export function openRoomForm({ lesson = false } = {}) {
  const chosen = gameSettings({ lesson });
  const listed = checkField(t("List it in the lobby"), true);
  const play = checkField(t("I play too"), !lesson);
  const note = h(
    "p.muted.small",
    { hidden: true },
    t("An unlisted room has a long code, so people come in by its link or QR code."),
  );
  listed.input.addEventListener("change", () => (note.hidden = listed.value));
  play.input.addEventListener("change", () => chosen.suit(lesson || !play.value));

  const create = async () => {
    await chosen.ready();
    const { game, settings } = chosen.read();
    // The host starts it: a player who misses their first turn has lost.
    const options = { private: !listed.value, play: play.value, auto_start: false };
    const room = await rooms.create({ game, settings, ...options });
    go(href({ room: room.id }));
  };
  const content = [chosen.element, h("div.actions", listed.element, play.element), note];
  const title = lesson ? t("Teach a lesson") : t("Play with friends");
  return openDialog(title, () => form(content, t("Create room"), create), ".wide");
}
