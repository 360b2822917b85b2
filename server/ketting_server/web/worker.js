// The service worker: shows a push, and opens its room. It handles no fetch and caches nothing.
//
// It lies beside the page to have it in its scope. Not every browser lets it import the catalogues.

/**
 * @typedef {object} News as `push/rules/news.py` makes it
 * @property {"turn" | "challenge"} kind
 * @property {boolean} reminder
 * @property {string} room
 * @property {string[]} rivals
 * @property {number} deadline
 * @property {string} language
 */

/** @type {any} TypeScript can't know both a page's globals and a worker's. */
const worker = self;

/** @type {Record<string, Record<string, string>>} */
const TEXTS = {
  en: {
    turn: "Your move against {}",
    challenge: "{} challenges you",
    until: "You have until {}.",
    reminder: "Time is running out: you have until {}.",
  },
  nl: {
    turn: "Jij bent aan zet tegen {}",
    challenge: "{} daagt je uit",
    until: "Je hebt tijd tot {}.",
    reminder: "De tijd is bijna om: je hebt nog tot {}.",
  },
  fr: {
    turn: "À vous de jouer contre {}",
    challenge: "{} vous lance un défi",
    until: "Vous avez jusqu’au {}.",
    reminder: "Le temps presse : vous avez jusqu’au {}.",
  },
};

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("push", (/** @type {any} */ event) => {
  event.waitUntil(show(event.data.json()));
});
worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openRoom(event.notification.tag));
});

/** @param {News} news */
function show({ kind, reminder, room, rivals, deadline, language }) {
  const lang = Object.hasOwn(TEXTS, language) ? language : "en";
  const locale = navigator.languages.find((tag) => tag.split("-")[0] === lang) ?? lang;
  const fill = (/** @type {string} */ key, /** @type {string} */ value) =>
    TEXTS[lang][key].split("{}").join(value);
  // Isolated, or a name that runs from right to left would take the sentence along.
  const names = new Intl.ListFormat(locale).format(rivals.map((name) => `\u2068${name}\u2069`));
  const until = new Date(deadline).toLocaleString(locale, {
    weekday: "long",
    day: "numeric",
    month: "long",
    hour: "numeric",
    minute: "numeric",
  });
  return worker.registration.showNotification(fill(kind, names), {
    body: fill(reminder ? "reminder" : "until", until),
    icon: "icon-192.png",
    lang,
    tag: room,
    renotify: true,
  });
}

/**
 * Take over no other window: it may be in the middle of a quick game.
 * @param {string} room
 */
async function openRoom(room) {
  const address = new URL(`?${new URLSearchParams({ room })}`, worker.registration.scope).href;
  /** @type {{ url: string, focus: () => Promise<unknown> }[]} */
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  await (windows.find(({ url }) => url === address)?.focus() ?? worker.clients.openWindow(address));
}
