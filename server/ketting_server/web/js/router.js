// Chooses a view by the query string, so that the page works under any path.
//
// A view is `async (value, signal) => element`, and its signal aborts when it is left. The router is
// given a loader for each, which takes the same arguments and resolves to the view. A loader runs
// while the server is still being greeted.

import { rooms, session } from "./app.js";
import { t } from "./language/text.js";
import { Refusal } from "./net/connection.js";
import { recover } from "./recovery.js";
import { h } from "./ui/dom.js";
import { sentence } from "./ui/format.js";
import { setTitle } from "./ui/title.js";

const main = document.querySelector("main");
let chooseLoader;
let current = { search: null, controller: new AbortController() };

export function startRouter(loaders, home) {
  chooseLoader = (query) => {
    const key = Object.keys(loaders).find((name) => query.has(name));
    return key ? [loaders[key], query.get(key).trim()] : [home];
  };
  addEventListener("popstate", () => location.search === current.search || show());
  document.addEventListener("click", followLink);
  rooms.on("shut", show);
  show();
}

/** The relative address of a view, such as `href({ room: "k7m2qx" })`. */
export function href(query) {
  return query ? `?${new URLSearchParams(query)}` : "./";
}

export function go(address) {
  if (new URL(address, location.href).search === current.search) return;
  history.pushState(null, "", address);
  show();
}

function followLink(event) {
  const link = event.target.closest("a[href]:not([download])");
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || elsewhere || link.origin !== location.origin) return;
  event.preventDefault();
  go(link.href);
}

async function show() {
  current.controller.abort();
  current = { search: location.search, controller: new AbortController() };
  const { signal } = current.controller;
  for (const dialog of document.querySelectorAll("dialog:not(.lasting)")) dialog.close();
  setTitle("");

  const [load, ...values] = chooseLoader(new URLSearchParams(location.search));
  const open = await load(...values, signal).catch(() => recover(signal).then(() => notLoaded));
  await session.greeted;
  if (signal.aborted) return;
  const view = await open(...values, signal).catch(notFound);
  if (signal.aborted) return;
  main.replaceChildren(view);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function notLoaded() {
  return deadEnd(t("This page could not be loaded. Try again in a few minutes."));
}

function notFound(error) {
  if (!(error instanceof Refusal)) throw error;
  return deadEnd(sentence(error.message));
}

function deadEnd(why) {
  return h(
    "section.dead-end",
    h("h1", t("Nothing to see here")),
    h("p.muted", why),
    h("a.button.primary", { href: href() }, t("Back to the lobby")),
  );
}
