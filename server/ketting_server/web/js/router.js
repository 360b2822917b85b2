// Chooses a view by the query string, so that the page works under any path.
//
// A view is `async (value, signal) => element`, and its signal aborts when it is left.

import { rooms, session } from "./app.js";
import { t } from "./language/text.js";
import { Refusal } from "./net/connection.js";
import { h } from "./ui/dom.js";
import { sentence } from "./ui/format.js";
import { setTitle } from "./ui/title.js";

const main = document.querySelector("main");
let chooseView;
let current = { search: null, controller: new AbortController() };

export function startRouter(views, home) {
  chooseView = (query) => {
    const key = Object.keys(views).find((name) => query.has(name));
    return key ? (signal) => views[key](query.get(key).trim(), signal) : home;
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

  await session.greeted;
  if (signal.aborted) return;
  const view = await chooseView(new URLSearchParams(location.search))(signal).catch(notFound);
  if (signal.aborted) return;
  main.replaceChildren(view);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function notFound(error) {
  if (!(error instanceof Refusal)) throw error;
  return h(
    "section.dead-end",
    h("h1", t("Nothing to see here")),
    h("p.muted", sentence(error.message)),
    h("a.button.primary", { href: href() }, t("Back to the lobby")),
  );
}
