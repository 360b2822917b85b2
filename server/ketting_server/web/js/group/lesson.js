// The dialog that opens a lesson for a group.

import { rooms } from "../app.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { eventSettings } from "./event-settings.js";
import { pupilsOf } from "./words.js";

/** Leaves room for pupils who are added to a small class later. */
const FEWEST_SEATS = 40;

/** @param {import("./types.js").Group} group */
export function openLessonForm(group) {
  const chosen = eventSettings(group, { lesson: true, group: true });
  const create = async () => {
    const { game, settings, title } = await chosen.read();
    const seats = Math.max(FEWEST_SEATS, pupilsOf(group).length);
    const room = await rooms.create({
      game,
      settings: { ...settings, seats },
      group: group.group,
      title,
      play: false,
      auto_start: false,
    });
    go(href({ room: room.id }));
  };
  const render = () => form(chosen.element, t("Open the lesson"), create);
  return openDialog(t("Open a lesson"), render, ".wide");
}
