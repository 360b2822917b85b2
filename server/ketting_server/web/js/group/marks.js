// A group's marks: all pupils by all events for a teacher, and a pupil's own.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { button, h, live } from "../ui/dom.js";
import { rounded } from "../ui/format.js";
import { table } from "../ui/table.js";
import { saveMarks } from "./export.js";
import { distinctName } from "./names.js";
import { addressOf, dayOf, STATUSES, titleOf } from "./words.js";

/**
 * @import { FollowedGroup } from "./following.js"
 * @import { GroupEvent, MarkRow, Marks } from "./types.js"
 */

/**
 * All pages as one.
 * @param {string} group
 * @returns {Promise<Marks>}
 */
export async function loadMarks(group) {
  /** @type {(Marks & { next: string | null })[]} */
  const pages = [];
  do {
    pages.push(await connection.request("group_results", { group, after: pages.at(-1)?.next }));
  } while (pages.at(-1)?.next);
  // A pupil may have been added between two pages.
  const pointsOf = (/** @type {number} */ number) =>
    pages.flatMap(
      ({ events, rows }) =>
        rows.find(({ member }) => member.member === number)?.points ?? events.map(() => null),
    );
  const { rows } = pages[pages.length - 1];
  return {
    events: pages.flatMap(({ events }) => events),
    rows: rows.map(({ member }) => ({ member, points: pointsOf(member.member) })),
  };
}

/** @param {FollowedGroup} group */
export function exportButton(group, classes = "") {
  const save = async () => saveMarks(group.now.title, await loadMarks(group.now.group));
  return button(t("Export the marks"), save, classes);
}

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export async function marksTab(group, signal) {
  const hint = t("Points appear when an event is over. Any cell opens its event.");
  const top = h("div.actions", exportButton(group, ".primary"), h("p.muted.small", hint));
  return [top, await currentMarks(group, everybodysTable, signal)];
}

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export async function ownMarks(group, signal) {
  return h("section.stack", h("h2", t("Your marks")), await currentMarks(group, ownTable, signal));
}

/**
 * @param {FollowedGroup} group
 * @param {(marks: Marks) => Node} render
 * @param {AbortSignal} signal
 */
async function currentMarks(group, render, signal) {
  const element = h("div");
  const show = live(element, (/** @type {Marks} */ marks) =>
    marks.events.length && marks.rows.length ? render(marks) : h("p.empty", t("No marks yet.")),
  );
  let known = "";
  const refresh = async () => {
    const now = JSON.stringify(group.now);
    if (now === known) return;
    known = now;
    const marks = await loadMarks(group.now.group);
    if (now === known) show(marks);
  };
  group.on("change", refresh, signal);
  await refresh();
  return element;
}

/** @param {Marks} marks */
function everybodysTable({ events, rows }) {
  const members = rows.map((row) => row.member);
  /** @type {(event: GroupEvent, index: number) => HTMLElement} */
  const heading = (event, index) => {
    const link = h("a", { href: addressOf(event) }, h("bdi", titleOf(event)));
    return h("th", { scope: "col" }, link, " ", h("small", `${index + 1}. ${dayOf(event)}`));
  };
  /** @param {MarkRow} row */
  const line = ({ member, points }) => {
    const note = [member.student_id, member.status === "removed" && STATUSES.removed];
    // A keyboard has each link in the column's heading, without a stop at every cell.
    const cells = events.map((event, index) =>
      h("td", h("a.quiet", { href: addressOf(event), tabindex: -1 }, mark(event, points[index]))),
    );
    const name = h("bdi", distinctName(member, members));
    const who = h("th", { scope: "row" }, name, " ", h("small", note.filter(Boolean).join(" · ")));
    return h("tr", who, cells);
  };
  return h(
    "div.marks",
    { tabindex: 0, role: "region", "aria-label": t("Marks") },
    h(
      "table",
      h("thead", h("tr", h("th", { scope: "col" }, t("Name")), events.map(heading))),
      h("tbody", rows.map(line)),
    ),
  );
}

/** @param {Marks} marks */
function ownTable({ events, rows: [{ points }] }) {
  /** @type {{ title: string, kind?: string, cell: (index: number) => unknown }[]} */
  const columns = [
    {
      title: t("Title"),
      kind: ".event",
      cell: (index) => h("a", { href: addressOf(events[index]) }, h("bdi", titleOf(events[index]))),
    },
    { title: t("Date"), cell: (index) => dayOf(events[index]) },
    { title: t("Points"), kind: ".number", cell: (index) => mark(events[index], points[index]) },
  ];
  return h("div.card.roomy", table(t("Your marks"), columns, [...events.keys()].reverse()));
}

/**
 * @param {GroupEvent} event
 * @param {number | null} points
 */
function mark({ status }, points) {
  if (points !== null) return rounded(points);
  const [sign, meaning] = status === "over" ? ["–", t("took no part")] : ["…", t("not over yet")];
  return h("span.muted", { role: "img", title: meaning, "aria-label": meaning }, sign);
}
