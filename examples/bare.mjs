// A whole bot that speaks the protocol itself, in JSON and with no dependencies.
//
//     node examples/bare.mjs ws://127.0.0.1:8765/ws NAME
//
// It plays chain reaction at random against whoever queues, until you stop it. It takes up its
// games again after a restart, its own or the server's. Its token is kept in NAME.token, in the
// current folder. Node.js 20 needs `node --experimental-websocket`.

import { randomBytes, randomInt } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

// A connection can die without closing. Making a new one loses nothing, so do that when in doubt.
const SILENCE_MS = 45_000;

/** @typedef {{turn: number, next: number, owners: string[]}} State */

/**
 * The cell to play, from (1, 1) at the top left.
 * @param {State} state
 */
function choose({ owners, next }) {
  const open = owners.flatMap((row, y) =>
    [...row].flatMap((owner, x) => (owner === "0" || owner === `${next}` ? [[x + 1, y + 1]] : [])),
  );
  return open.length ? open[randomInt(open.length)] : [0, 0];
}

/**
 * The token is stored before it is sent, so that a crash can't lock the name.
 * @param {string} name
 */
function tokenOf(name) {
  const path = `${encodeURIComponent(name)}.token`;
  if (!existsSync(path)) writeFileSync(path, randomBytes(16).toString("hex"), { mode: 0o600 });
  return readFileSync(path, "utf8").trim();
}

/**
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(cause);
  process.exit(1);
}

/**
 * Play for as long as one connection lasts, and then give how long to wait before the next.
 * @param {string} url
 * @param {{name: string, token: string, password?: string, resume: boolean}} login
 * @returns {Promise<number>}
 */
function play(url, login) {
  /** Our seat in each unfinished room; 0 until its snapshot has come. @type {Map<string, number>} */
  const seats = new Map();
  const socket = new WebSocket(url);
  let isWelcome = false;

  /** @type {(type: string, fields: object) => void} */
  const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
  const queueIfIdle = () => seats.size || send("queue", { game: "chain" });

  /** @param {{name: string, rooms: string[]}} welcome */
  function resume({ name, rooms }) {
    isWelcome = true;
    Object.assign(login, { name, resume: true });
    for (const room of rooms) {
      seats.set(room, 0);
      send("join", { room });
    }
    queueIfIdle();
  }

  /** @param {any} message a snapshot or an event */
  function follow({ type, room, players, state, result, places = result?.places }) {
    if (players) {
      seats.set(room, 1 + players.findIndex((/** @type {any} */ it) => it.name === login.name));
    }
    const seat = seats.get(room);
    if (seat === undefined) return;
    if (type === "ended" || result || (players && !seat)) {
      console.log(`${room}: place ${places?.[seat - 1] ?? "-"}`);
      seats.delete(room);
      queueIfIdle();
    } else if (state?.next === seat) {
      // A move for a turn that has passed is refused, so a second one does no harm.
      const [x, y] = choose(state);
      send("move", { room, turn: state.turn, x, y });
    }
  }

  return new Promise((resolve) => {
    const silence = setTimeout(() => hangUp(), SILENCE_MS);
    const hangUp = (waitMs = 0) => {
      clearTimeout(silence);
      socket.onmessage = socket.onerror = socket.onclose = null;
      socket.close();
      resolve(waitMs);
    };
    socket.onerror = socket.onclose = () => hangUp();
    socket.onopen = () => send("hello", { protocol: 1, bot: true, ...login });
    socket.onmessage = ({ data }) => {
      silence.refresh();
      const message = JSON.parse(data);
      if (message.type === "welcome") resume(message);
      else if (message.seq) follow(message);
      else if (message.type !== "error") return;
      else if (["unavailable", "rate_limited"].includes(message.code)) hangUp(message.retry_ms);
      else if (!isWelcome) fail(message.message);
      else if (!["stale_turn", "not_playing"].includes(message.code))
        console.error(message.message);
    };
  });
}

const [url, name] = process.argv.slice(2);
if (!name || !/^wss?:/.test(url)) fail("usage: node bare.mjs ws://HOST:PORT/ws NAME");
if (!globalThis.WebSocket) fail("this takes Node.js 22, or `node --experimental-websocket`");

const login = { name, token: tokenOf(name), password: process.env.KETTING_PASSWORD, resume: false };
for (;;) {
  const waitMs = await play(url, login);
  console.error("connecting again");
  await sleep(waitMs + randomInt(200, 1000));
}
