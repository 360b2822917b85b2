// A group: for its teachers a tab for each job, and for a pupil what is open and their marks.

import { session } from "../app.js";
import { classChallenge } from "../club/classmates.js";
import { recoveryPrompt } from "../identity/recovery.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { h, live } from "../ui/dom.js";
import { isolated, listed } from "../ui/format.js";
import { setTitle } from "../ui/title.js";
import { eventsTab, openEvents } from "./events.js";
import { followGroup } from "./following.js";
import { marksTab, ownMarks } from "./marks.js";
import { pupilsTab } from "./pupils.js";
import { puzzlesTab } from "./puzzles.js";
import { settingsTab } from "./settings.js";
import { slipSheet } from "./slips.js";
import { teaches } from "./words.js";

/** @import { FollowedGroup } from "./following.js" */

const TABS = [
  { tab: "today", title: t("Today"), view: eventsTab },
  { tab: "pupils", title: t("Pupils"), view: pupilsTab },
  { tab: "marks", title: t("Marks"), view: marksTab },
  { tab: "puzzles", title: t("Puzzles"), view: puzzlesTab },
  { tab: "settings", title: t("Settings"), view: settingsTab },
];

/**
 * @param {string} code
 * @param {AbortSignal} signal
 */
export async function groupPage(code, signal) {
  const query = new URLSearchParams(location.search);
  const group = await followGroup(code, signal);
  if (signal.aborted) return null;
  const top = head(group, signal);
  if (!teaches(group.now)) {
    const open = [openEvents(group, signal), classChallenge(group)];
    return h("div.group.stack", top, open, await ownMarks(group, signal));
  }
  if (query.get("tab") === "slips") {
    return slipSheet(group.now, Number(query.get("member")) || null, signal);
  }
  const current = TABS.find(({ tab }) => tab === query.get("tab")) ?? TABS[0];
  const links = TABS.map(({ tab, title }) =>
    h(
      "a",
      { href: href({ group: code, tab }), "aria-current": tab === current.tab && "page" },
      title,
    ),
  );
  return h(
    `div.group.stack.${current.tab}-tab`,
    top,
    recoveryPrompt(signal),
    h("nav.segments", { "aria-label": t("Parts of the class") }, links),
    await current.view(group, signal),
  );
}

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
function head(group, signal) {
  const element = h("header");
  const show = live(element, (/** @type {string[]} */ [title, line]) => {
    setTitle(title);
    return [h("h1", h("bdi", title)), h("p.muted", line)];
  });
  const render = () => {
    const { title, organiser, co_organisers, members } = group.now;
    const own = members.find(({ name }) => name === session.name);
    const facts = [
      own && t("Hello, {name}", { name: isolated(own.listed_as) }),
      t("organised by {name}", { name: listed([organiser, ...co_organisers].map(isolated)) }),
    ];
    show([title, facts.filter(Boolean).join(" · ")]);
  };
  group.on("change", render, signal);
  render();
  return element;
}
