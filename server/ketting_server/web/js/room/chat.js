// The room's chat. Anyone can mute it for themselves, and the host can switch it off for all.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { button, h, live, singly } from "../ui/dom.js";
import { storage } from "../ui/storage.js";
import { ChatLog } from "./chat-log.js";

const MOST_CHARACTERS = 300;

export function chat(room, history, signal) {
  const switches = h("div");
  const lines = new ChatLog(room, history, () => render(), signal);
  const log = lines.element;
  const note = h("p.muted");
  const composer = composerFor(room);
  let muted = Boolean(storage.get("muted"));

  const toggleMute = () => {
    muted = !muted;
    storage.set("muted", muted);
    render();
  };
  const showSwitches = live(switches, ({ muted, on, maySwitch }) => [
    on && button(muted ? t("Unmute") : t("Mute"), toggleMute, ".plain.small"),
    maySwitch &&
      button(
        on ? t("Switch off") : t("Switch on"),
        () => room.request("set_chat", { on: !on }),
        ".plain.small",
      ),
  ]);

  const render = () => {
    const { chat: on, seat, status } = room.now;
    const isSilenced = lines.muted.includes(session.name);
    const maySpeak = (seat > 0 || room.isHost || room.organises) && !isSilenced;
    showSwitches({ muted, on, maySwitch: room.moderates && status !== "over" });
    log.hidden = muted || !on;
    composer.hidden = log.hidden || !maySpeak;
    note.hidden = !composer.hidden;
    if (!on) note.textContent = t("The host has switched the chat off.");
    else if (isSilenced) note.textContent = t("The host has muted you.");
    else note.textContent = muted ? t("You have muted the chat.") : t("Only the players can chat.");
  };

  room.on("change", render, signal);
  render();
  const head = h("header", h("h2", t("Chat")), switches);
  return h("section.card.chat", head, log, lines.mutedList, note, composer);
}

function composerFor(room) {
  const input = h("input", {
    "aria-label": t("Message"),
    placeholder: t("Say something"),
    maxlength: MOST_CHARACTERS,
    autocomplete: "off",
    enterkeyhint: "send",
  });
  const send = singly(async () => {
    const typed = input.value;
    if (!typed.trim()) return;
    await room.request("say", { text: typed.trim() });
    // Only now, so that a refused message isn't lost. More may have been typed since.
    if (input.value.startsWith(typed)) input.value = input.value.slice(typed.length);
  });
  const onsubmit = (event) => {
    event.preventDefault();
    send(event);
  };
  return h("form.joined", { onsubmit }, input, h("button", t("Send")));
}
