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
  const listed = checkField(t("List it in the lobby"), !lesson);
  const longCode = checkField(t("Use a long code"), false);
  const play = checkField(t("I play too"), !lesson);
  const note = h("p.muted.small");
  // A lesson is never listed, so all that is left to choose is its code.
  const isPrivate = () => (chosen.isLesson(play.value) ? longCode.value : !listed.value);
  const showWhatApplies = () => {
    const isLesson = chosen.isLesson(play.value);
    listed.element.hidden = isLesson;
    longCode.element.hidden = !isLesson;
    note.textContent = explain(isLesson, isPrivate());
    note.hidden = !note.textContent;
  };
  listed.input.addEventListener("change", () => (longCode.input.checked = !listed.value));
  play.input.addEventListener("change", () => chosen.suit(lesson || !play.value));
  showWhatApplies();

  const create = async () => {
    await chosen.ready();
    // The host starts it: a player who misses their first turn has lost.
    const options = { private: isPrivate(), play: play.value, auto_start: false };
    const room = await rooms.create({ ...chosen.read(), ...options });
    go(href({ room: room.id }));
  };
  const choices = h("div.actions", listed.element, longCode.element, play.element);
  const content = h("div.stack", { onchange: showWhatApplies }, chosen.element, choices, note);
  const title = lesson ? t("Teach a lesson") : t("Play with friends");
  return openDialog(title, () => form(content, t("Create room"), create), ".wide");
}

function explain(isLesson, isPrivate) {
  if (isLesson && isPrivate)
    return t("A lesson is never listed. With a long code, pupils come in by its link or QR code.");
  if (isLesson) return t("A lesson is never listed. Pupils come in with a code of six characters.");
  if (!isPrivate) return "";
  return t("An unlisted room has a long code, so people come in by its link or QR code.");
}
