// The lines of a room's chat, and the host's way to mute whoever wrote one.

import { session } from "../app.js";
import { withMenu } from "../club/player-menu.js";
import { t } from "../language/text.js";
import { button, fill, h, live } from "../ui/dom.js";

/** @typedef {{ type?: string, name: string, text: string, recap?: boolean }} Line */

const MOST_LINES = 200;

export class ChatLog {
  element = h("div.log", { role: "log", "aria-label": t("Chat messages"), tabindex: 0 });
  /** The host's list of those who are muted. */
  mutedList = h("div.muted-players");
  /** @type {string[]} */
  muted = [];
  #room;
  #history;
  #onChange;
  /** @type {Line[]} the lines after the game's end, which its history doesn't have */
  #late = [];
  #eventsRead = 0;
  #showMuted = live(this.mutedList, (/** @type {string[]} */ names) =>
    names.map((name) =>
      button(
        t("Unmute {name}", { name: this.#room.listedAs(name) }),
        () => this.#mute(name, false),
        ".plain.small",
      ),
    ),
  );

  /**
   * @param {import("../net/room.js").Room} room
   * @param {import("../net/history.js").History} history
   * @param {() => void} onChange hears that `muted` may have changed
   * @param {AbortSignal} signal
   */
  constructor(room, history, onChange, signal) {
    this.#room = room;
    this.#history = history;
    this.#onChange = onChange;
    history.on("change", () => this.#readHistory(), signal);
    history.on("rewritten", () => this.#redraw(), signal);
    room.on("change", (/** @type {Line} */ message) => this.#receive(message), signal);
    this.#load();
  }

  /** @param {Line} message */
  async #receive(message) {
    if (message.type === "said_after" && this.#room.now.result) {
      this.#late.push(message);
      this.#append(message);
    } else if (message.type === "snapshot" && !message.recap) {
      await this.#load();
    } else if (["left", "resigned", "readmitted", "listed"].includes(message.type ?? "")) {
      this.#redraw(); // you may be the host now, or a name may be gone or different
    } else if (message.type === "history_changed") {
      await this.#history.reread();
      this.#redraw();
    }
  }

  async #load() {
    const earlier = new Set(this.#late);
    const { muted, said_after: late } = await this.#room.request("get_chat");
    // A line that was said while the server read these may have overtaken them.
    const meanwhile = this.#late.filter((line) => line.type && !earlier.has(line));
    /** @type {Line[]} */
    const latest = late.slice(-meanwhile.length);
    const isRead = (/** @type {Line} */ { name, text }) =>
      latest.some((it) => it.name === name && it.text === text);
    this.muted = muted;
    this.#late = [...late, ...meanwhile.filter((line) => !isRead(line))];
    this.#redraw();
    this.#onChange();
  }

  #redraw() {
    const isShown = (/** @type {string} */ name) => !this.#room.hasRemoved(name);
    const said = [...this.#history.events.filter(isSaid), ...this.#late];
    const lines = said.filter(({ name }) => isShown(name));
    this.#eventsRead = this.#history.events.length;
    fill(
      this.element,
      lines.slice(-MOST_LINES).map((line) => this.#line(line)),
    );
    this.element.scrollTop = this.element.scrollHeight;
    this.#showMuted(this.#room.moderates ? this.muted.filter(isShown) : []);
  }

  #readHistory() {
    // Earlier lines may arrive after the late ones.
    if (this.#late.length) return this.#redraw();
    const fresh = this.#history.events.slice(this.#eventsRead);
    this.#eventsRead = this.#history.events.length;
    for (const line of fresh.filter(isSaid)) this.#append(line);
  }

  /** @param {Line} line */
  #append(line) {
    const log = this.element;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    log.append(this.#line(line));
    if (log.childElementCount > MOST_LINES) log.firstChild.remove();
    if (isAtEnd || line.name === session.name) log.scrollTop = log.scrollHeight;
  }

  /** @param {Line} line */
  #line({ name, text }) {
    const shown = this.#room.listedAs(name);
    const person = this.#room.now.group ? { name, listed_as: shown } : { name };
    const author = withMenu(h("strong", h("bdi", shown)), person, this.#room.id);
    const words = h("p", author, " ", h("bdi", text));
    if (!this.#room.moderates || name === session.name) return words;
    const label = t("Mute {name}", { name: shown });
    const mute = button(t("Mute#player"), () => this.#mute(name, true), ".plain.small");
    mute.ariaLabel = label;
    return h("div.with-control", words, mute);
  }

  /**
   * @param {string} name
   * @param {boolean} muted
   */
  #mute(name, muted) {
    return this.#room.request("mute", { name, muted });
  }
}

/** A line that the server hides has no text. */
function isSaid(/** @type {Line} */ event) {
  return event.type === "said" && Boolean(event.text);
}
