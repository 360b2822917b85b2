// Starts the operator's page. The admin token is only ever in this module's memory.

import { connection, session } from "../app.js";
import { languageSwitch } from "../language/switch.js";
import { language, t } from "../language/text.js";
import { isLoopback } from "../net/addresses.js";
import { Refusal } from "../net/connection.js";
import { PROTOCOL } from "../net/session.js";
import { form, InvalidInput } from "../ui/dialog.js";
import { button, fill, h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { reload } from "../ui/reload.js";
import { storage } from "../ui/storage.js";
import { setTitle } from "../ui/title.js";
import { toast } from "../ui/toast.js";
import { playersView } from "./players.js";
import { reportsView } from "./reports.js";
import { roomsView } from "./rooms.js";
import { serverView } from "./server.js";
import { tournamentsView } from "./tournaments.js";

/** @type {Record<string, [string, (signal: AbortSignal) => Node]>} */
const VIEWS = {
  "#reports": [t("Reports"), reportsView],
  "#players": [t("Players"), playersView],
  "#rooms": [t("Rooms#list"), roomsView],
  "#tournaments": [t("Tournaments"), tournamentsView],
  "#server": [t("Server"), serverView],
};

const main = document.querySelector("main");
const notice = document.querySelector("#link");
const signOut = button(t("Sign out"), reload, ".plain");
let token = "";
let leaving = new AbortController();

/** @param {(type: string, fields: object) => Promise<any>} send */
async function greet(send) {
  session.welcome = await send("visit", { protocol: PROTOCOL });
  try {
    if (token) await send("operate", { token });
  } catch (error) {
    if (!(error instanceof Refusal) || error.isPassing) throw error;
    reload(); // the server has come back with another token
  }
  return true;
}

function gate() {
  const given = textField(t("Admin token"), { type: "password", required: true });
  const enter = async () => {
    const typed = given.value.trim();
    await connection.request("operate", { token: typed }).catch(explain);
    token = typed;
    given.input.value = "";
    show();
  };
  const isExposed = location.protocol === "http:" && !isLoopback(location.href);
  return h(
    "section.gate.card.stack",
    h("h1", t("For the operator")),
    h("p.muted", t("This page forgets the token when you close or reload it.")),
    isExposed && h("p.warning", t("Without HTTPS, others on this network can read the token.")),
    form(given.element, t("Continue"), enter),
  );
}

/** @param {Refusal} refusal */
function explain(refusal) {
  if (refusal.code === "bad_token") throw new InvalidInput(t("that is not the admin token"));
  if (refusal.code !== "not_allowed") throw refusal;
  throw new InvalidInput(t("the server was started without --admin-token"));
}

function show() {
  leaving.abort();
  leaving = new AbortController();
  signOut.hidden = !token;
  if (!token) {
    fill(main, gate());
    main?.querySelector("input")?.focus();
    return;
  }
  const current = Object.hasOwn(VIEWS, location.hash) ? location.hash : "#reports";
  const links = Object.entries(VIEWS).map(([href, [title]]) =>
    h("a", { href, "aria-current": href === current && "page" }, title),
  );
  const [title, view] = VIEWS[current];
  const nav = h("nav.segments", { "aria-label": t("Pages") }, links);
  // A reload would sign you out, so the link to this view reads it anew.
  nav.querySelector("[aria-current]").addEventListener("click", show);
  setTitle(title);
  fill(main, h("div.stack", nav, h("h1", title), view(leaving.signal)));
  nav.querySelector("[aria-current]").focus();
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});
addEventListener("hashchange", show);
addEventListener("online", () => connection.check());
// Or the Back button would bring the page back with its token.
addEventListener("pageshow", ({ persisted }) => persisted && reload());
document.documentElement.lang = language;
document.documentElement.style.colorScheme = storage.get("theme") ?? "";
document.querySelector("#tools")?.append(languageSwitch(), signOut);
connection.on("lost", () => fill(notice, h("span", t("Reconnecting…"))));
connection.on("greeted", () => fill(notice));
connection.open(greet);
show();
