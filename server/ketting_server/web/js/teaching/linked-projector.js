// Starts the page behind a projector's link. It is a visitor, whatever name the browser has.

import { connection, rooms, session } from "../app.js";
import { language, t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { PROTOCOL } from "../net/session.js";
import { fill, h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { reload } from "../ui/reload.js";
import { projector } from "./projector.js";

/** @import { Player, Room } from "../race/types.js" */
/** @typedef {(type: string, fields: object) => Promise<any>} Send */

const ASK_MS = 1500;

const main = document.querySelector("main");
const notice = document.querySelector("#link");
const link = location.hash.slice(1);
let shown = { id: "", leaving: new AbortController() };
/** @type {Map<string, string>} what to call each player that the server was asked about */
let listed = new Map();

/** @param {Send} send */
async function greet(send) {
  session.welcome = await send("visit", { protocol: PROTOCOL });
  if (!(await ask(send))) return false;
  session.emit("welcome", session.welcome);
  return true;
}

/**
 * Find out where the class is, and who is who. Resolves to whether the link still works.
 * @param {Send} send
 */
async function ask(send) {
  const known = playersOnView();
  try {
    const { room, listed_as: names = {} } = await send("open_projector", { link });
    listed = new Map(Object.entries(names));
    if (room === shown.id) {
      for (const name of known) if (!listed.has(name)) listed.set(name, name);
      showNames(rooms.onView);
    } else {
      show(room); // which those who are known may not have reached yet
    }
    return true;
  } catch (error) {
    if (!(error instanceof Refusal) || error.isPassing) throw error;
    giveUp(error);
    return false;
  }
}

/** @param {string} id */
async function show(id) {
  shown.leaving.abort();
  shown = { id, leaving: new AbortController() };
  const { signal } = shown.leaving;
  const room = await rooms.view(id, signal);
  if (signal.aborted) return;
  showNames(room);
  fill(main, projector(room, signal));
}

/** @param {Room | undefined} room */
function showNames(room) {
  if (room?.now.group)
    room.useNames({ of: (/** @type {string} */ name) => listed.get(name) ?? "…" });
}

/** @param {Refusal} refusal */
function giveUp(refusal) {
  clearInterval(timer);
  shown.leaving.abort();
  connection.close();
  notice?.replaceChildren();
  const why = h("p.muted", sentence(refusal.message));
  fill(main, h("section.dead-end", h("h1", t("Nothing to see here")), why));
}

/** @returns {string[]} */
function playersOnView() {
  const players = rooms.onView?.id === shown.id ? rooms.onView.now.players : [];
  return players.map((/** @type {Player} */ { name }) => name);
}

function keepUp() {
  const now = rooms.onView?.now;
  const hasNewcomer = now?.group && playersOnView().some((name) => !listed.has(name));
  if (connection.isReady && (now?.result || hasNewcomer))
    ask((type, fields) => connection.request(type, fields));
}

// The room that the class has left refuses whatever was still being asked about it.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Refusal) event.preventDefault();
});
addEventListener("hashchange", reload);
addEventListener("online", () => connection.check());
document.documentElement.lang = language;
rooms.on("shut", () => ask((type, fields) => connection.request(type, fields)));
connection.on("lost", () => fill(notice, h("span", t("Reconnecting…"))));
connection.on("greeted", () => fill(notice));
connection.open(greet);
const timer = setInterval(keepUp, ASK_MS);
