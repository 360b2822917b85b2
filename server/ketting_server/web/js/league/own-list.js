// The leagues that you organise or handed in to.

import { connection, session } from "../app.js";
import { t } from "../language/text.js";
import { entry } from "../lobby/entry.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { stageOf, titleOf } from "./words.js";

/** @import { League } from "./types.js" */

/** @param {AbortSignal} signal */
export function ownLeagues(signal) {
  const element = h("section.own");
  const show = live(
    element,
    (/** @type {League[]} */ listed) =>
      listed.length > 0 && [h("h2", t("Your leagues")), h("ul.entries", listed.map(line))],
  );
  const load = async () => show((await connection.request("list_leagues", {})).leagues);
  const refresh = () => session.name && load().catch(() => {});
  session.on("welcome", refresh, signal);
  refresh();
  return element;
}

/** @param {League} listed */
function line(listed) {
  const address = href({ league: listed.league });
  return entry(address, "trophy", titleOf(listed), stageOf(listed), t("Standings"));
}
