// The top of the lobby: your classes, each with what is open in it now.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { entry } from "../lobby/entry.js";
import { keepFresh } from "../lobby/refreshing.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { eventEntries } from "./events.js";
import { ownGroups } from "./own.js";

/** @import { Summary } from "./types.js" */

/** @param {AbortSignal} signal */
export function ownClasses(signal) {
  const element = h("section.stack.own-classes");
  const show = live(
    element,
    (/** @type {Summary[]} */ groups) => groups.length > 0 && [heading(), groups.map(block)],
  );
  ownGroups.on("change", () => show(ownGroups.all), signal);
  show(ownGroups.all);
  keepFresh(() => ownGroups.refresh(), signal);
  return element;
}

function heading() {
  const name = ownGroups.yourName;
  const greeting = t("Hello, {name}", { name: isolated(name) });
  return h("h2", name === session.name ? t("Your classes") : greeting);
}

/** @param {Summary} summary */
function block({ group, title, organiser, listed_as, events }) {
  const detail = t("organised by {name}", { name: isolated(organiser) });
  const action = listed_as ? t("Your marks") : t("Open#verb");
  const own = entry(href({ group }), "friends", title, detail, action);
  return h("ul.entries", { "aria-label": title }, own, eventEntries(events));
}
