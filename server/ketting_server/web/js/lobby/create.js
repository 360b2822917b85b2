// The dialog that opens a room.

import { rooms } from "../app.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkField } from "../ui/fields.js";
import { gameSettings } from "./settings.js";

export function openRoomForm() {
  const chosen = gameSettings();
  const listed = checkField(t("List it in the lobby"), true);
  const play = checkField(t("I play too"), true);

  const create = async () => {
    const { game, settings } = chosen.read();
    // The host starts it: a player who misses their first turn has lost.
    const options = { private: !listed.value, play: play.value, auto_start: false };
    const room = await rooms.create({ game, settings, ...options });
    go(href({ room: room.id }));
  };
  const content = [chosen.element, h("div.actions", listed.element, play.element)];
  return openDialog(t("Play with friends"), () => form(content, t("Create room"), create), ".wide");
}
