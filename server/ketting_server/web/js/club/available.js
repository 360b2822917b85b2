// Those who are open to a challenge now, and your switch to be among them.

import { connection, session } from "../app.js";
import { ensureName } from "../identity/naming.js";
import { t } from "../language/text.js";
import { MINUTE_MS } from "../lobby/move-time.js";
import { keepFresh } from "../lobby/refreshing.js";
import { href } from "../router.js";
import { button, h, live } from "../ui/dom.js";
import { checkField } from "../ui/fields.js";
import { playerName } from "../ui/people.js";
import { storage } from "../ui/storage.js";
import { isOther, openChallengeForm } from "./challenge-form.js";

/** @import { Person } from "./types.js" */

const AT_A_TIME = 12;

/** Whether this connection is on the server's list. */
let isListed = false;

/** The wish is kept with the name, so the next person at this computer starts without it. */
function wantsListing() {
  return Boolean(session.name) && storage.get("available") === session.name;
}

async function tellServer() {
  if (isListed === wantsListing()) return;
  isListed = wantsListing();
  await connection.request("set_available", { on: isListed });
}

export function startAvailability() {
  session.on("welcome", () => {
    isListed = false;
    tellServer();
  });
  // Any tab that stayed on the list would keep the name there.
  addEventListener("storage", tellServer);
}

/** @param {AbortSignal} signal */
export function availablePlayers(signal) {
  const list = h("div.stack");
  let wanted = AT_A_TIME;
  const showMore = () => {
    wanted += AT_A_TIME;
    return refresh();
  };
  /** @type {Person[]} */
  let offered = [];
  const show = live(list, (/** @type {[Person[], boolean]} */ [people, hasMore]) => [
    people.length
      ? h(
          "ul.lines",
          people.map((person) => line(person, () => offered)),
        )
      : h("p.empty", t("Nobody else is on this list right now.")),
    hasMore && button(t("Show more"), showMore),
  ]);
  const refresh = async () => {
    /** @type {Person[]} */
    const found = [];
    let after = null;
    do {
      /** @type {{ players: Person[], next: string | null }} */
      const page = await connection.request("list_available", { after });
      found.push(...page.players.filter(isOther));
      after = page.next;
    } while (after && found.length < wanted);
    offered = found;
    show([found.slice(0, wanted), Boolean(after) || found.length > wanted]);
  };
  // The lists of rooms beside it ask to be told of a change, and the server counts this one too.
  keepFresh(refresh, signal);
  const byName = button(t("Challenge by name"), () => openChallengeForm([], { offered }));
  return h(
    "section.own.available",
    h("h2", t("Open to a challenge")),
    h("div.stack", list, h("div.actions", listingSwitch(signal), byName)),
  );
}

/**
 * @param {Person} person
 * @param {() => Person[]} everybody
 */
function line(person, everybody) {
  const { name, bot } = person;
  // They are there, so a quick game is the likely wish.
  const open = () => openChallengeForm([person], { offered: everybody(), moveMs: MINUTE_MS });
  const challenge = button(t("Challenge#verb"), open, ".small");
  challenge.ariaLabel = t("Challenge {name}", { name });
  return h(
    "li",
    h("a.quiet.who", { href: href({ player: name }) }, playerName({ name, bot })),
    challenge,
  );
}

/** @param {AbortSignal} signal */
function listingSwitch(signal) {
  const { element, input } = checkField(t("Show me on this list"), wantsListing());
  const render = () => {
    input.checked = wantsListing();
  };
  input.addEventListener("change", async () => {
    const isOn = input.checked;
    if (await ensureName()) storage.set("available", isOn ? session.name : null);
    render();
    await tellServer();
  });
  addEventListener("storage", render, { signal });
  return element;
}
