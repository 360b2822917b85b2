// All rooms, the private ones too, and their chat.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { confirm, form, openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { choiceField, textField } from "../ui/fields.js";
import { GAMES, versus } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { codeIn, item, linkTo, listing, moment, transcript } from "./parts.js";

/**
 * @typedef {object} Room
 * @property {string} room
 * @property {keyof typeof GAMES} game
 * @property {"waiting" | "playing" | "over"} status
 * @property {{ name: string }[]} players
 * @property {string} host
 * @property {string[]} [invited]
 * @property {boolean} [private]
 * @property {number} [opened_at]
 */

const MOST_NAMED = 9;
const STAGES = { waiting: t("Waiting#room"), playing: t("Being played"), over: t("Finished") };

export function roomsView() {
  const rooms = listing(
    { type: "list_all", key: "rooms", nothing: t("There are none.") },
    roomItem,
  );
  const options = [
    [null, t("Unfinished")],
    ["over", t("Finished")],
  ];
  const status = choiceField(t("Rooms#list"), options, null);
  status.element.addEventListener("change", () => rooms.refresh({ status: status.value }));
  const code = textField(t("A room’s code or link"), { required: true, autocapitalize: "off" });
  const read = () => openChat(codeIn(code.value, "room"), true, rooms.refresh);
  const byCode = h(
    "details",
    h("summary", t("Find a room by its code")),
    form(code.element, t("Read its chat"), read),
  );
  return h("div.stack", byCode, status.element, rooms.element);
}

/**
 * @param {Room} listed
 * @param {() => Promise<void>} refresh
 */
function roomItem(listed, refresh) {
  const { room, game, status, players, host, opened_at, invited = [] } = listed;
  const names = players.length > MOST_NAMED ? [] : players.map(({ name }) => name);
  const title = versus([...names, ...invited]) || t("{name}’s room", { name: versus([host]) });
  const mayRun = status !== "over";
  return item(
    linkTo("room", room, title),
    [GAMES[game], STAGES[status], listed.private && t("private"), opened_at && moment(opened_at)],
    [
      button(t("Chat"), () => openChat(room, mayRun, refresh)),
      mayRun && button(t("End room"), () => end(room, refresh)),
    ],
  );
}

/**
 * @param {string} room
 * @param {boolean} mayRun
 * @param {() => Promise<void>} refresh
 */
async function openChat(room, mayRun, refresh) {
  const { said = [], said_after } = await connection.request("get_chat", { room, whole: true });
  const ending = button(t("End room"), () => end(room, refresh));
  const render = () => [transcript([...said, ...said_after]), mayRun && h("footer", ending)];
  openDialog(t("Chat"), render, ".wide");
}

/**
 * @param {string} room
 * @param {() => Promise<void>} refresh
 */
async function end(room, refresh) {
  const consequence = t("It stops for good, without a result.");
  if (!(await confirm(t("End this room?"), consequence, t("End room")))) return;
  await connection.request("end_room", { room });
  toast(t("The room has ended."));
  await refresh();
}
