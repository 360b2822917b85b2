// A group's roster, for its teachers. It shows no slip unasked, as the screen may be on a projector.

import { t } from "../language/text.js";
import { randomHex } from "../net/random.js";
import { href } from "../router.js";
import { confirm, form, InvalidInput, openDialog } from "../ui/dialog.js";
import { button, h, iconButton, live, singly } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { isolated } from "../ui/format.js";
import { distinctName } from "./names.js";
import { RosterInput } from "./roster-input.js";
import { openSlip, renewSlip } from "./slips.js";
import { pupilsOf, STATUSES } from "./words.js";

/**
 * @import { FollowedGroup } from "./following.js"
 * @import { Line, Member } from "./types.js"
 */

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export function pupilsTab(group, signal) {
  const list = h("ul.lines", { "aria-label": t("Pupils") });
  const count = h("p.muted.apart");
  const slips = href({ group: group.now.group, tab: "slips" });
  const print = h("a.button.primary", { href: slips }, t("Print slips"));
  // Each line stays where it is, so that a pupil who comes in moves nothing under a finger.
  /** @type {((member: Member) => void)[]} */
  const lines = [];
  const render = () => {
    for (const [index, member] of group.now.members.entries()) {
      lines[index] ??= pupilLine(group, list.appendChild(h("li")));
      lines[index](member);
    }
    const pupils = pupilsOf(group.now);
    const present = pupils.filter(({ status }) => status === "in").length;
    count.textContent = t("{present} of {n} in", { present, n: pupils.length });
    print.hidden = present === pupils.length;
  };
  group.on("change", render, signal);
  render();
  const add = button(t("Add pupils"), () => openAddition(group));
  return [h("div.actions", print, add, count), list];
}

/**
 * @param {FollowedGroup} group
 * @param {HTMLElement} element
 */
function pupilLine(group, element) {
  /** @param {() => Promise<unknown>} work after which the focus is back on this line */
  const act = (work) => async () => {
    await work();
    if (document.activeElement === document.body) element.querySelector("button")?.focus();
  };
  /** @type {(label: string, spoken: string, work: () => Promise<unknown>) => HTMLElement} */
  const action = (label, spoken, work) =>
    Object.assign(button(label, act(work), ".small"), { ariaLabel: `${label}: ${spoken}` });

  return live(element, (/** @type {Member} */ pupil) => {
    const { member, student_id, status } = pupil;
    const name = distinctName(pupil, group.now.members);
    element.className = status;
    const details = [student_id, STATUSES[status]].filter(Boolean).join(" · ");
    const who = h("span.who", h("bdi", name), " ", h("small.muted", details));
    if (status === "removed") {
      const readmit = () => group.request("change_group", { readmit: member });
      return [who, action(t("Undo removal"), name, readmit)];
    }
    return [
      who,
      status === "in"
        ? action(t("New slip"), name, () => renewSlip(group, pupil))
        : action(t("Show slip"), name, () => openSlip(group, pupil)),
      iconButton("pencil", t("Correct {name}", { name }), singly(act(() => correct(group, pupil)))),
      iconButton("close", t("Remove {name}", { name }), singly(act(() => remove(group, pupil)))),
    ];
  });
}

/**
 * @param {FollowedGroup} group
 * @param {Member} pupil
 */
async function remove(group, pupil) {
  const question = t("Remove {name}?", { name: isolated(distinctName(pupil, group.now.members)) });
  const consequence = t(
    "They are out of the class and all its events. Their marks stay, and you can undo this.",
  );
  if (await confirm(question, consequence, t("Remove"))) {
    await group.request("change_group", { remove: pupil.member });
  }
}

/**
 * @param {FollowedGroup} group
 * @param {Member} pupil
 */
function correct(group, { member, listed_as, student_id }) {
  const name = textField(t("Name"), { required: true, autofocus: true, value: listed_as });
  const id = textField(t("Student number"), { value: student_id });
  const render = (/** @type {() => void} */ close) =>
    form([name.element, id.element], t("Save"), async () => {
      await group.request("change_group", { relist: [{ member, name: name.value, id: id.value }] });
      close();
    });
  return openDialog(t("Correct {name}", { name: isolated(listed_as) }), render);
}

/**
 * The school's newest file can be given whole: who is known by their student number is left out.
 * A member without a number gets that of their name.
 * @param {FollowedGroup} group
 */
function openAddition(group) {
  /** @param {Line} line */
  const isKnown = ({ id, name }) =>
    group.now.members.some((it) => id && it.student_id === id && shareAWord(it.listed_as, name));
  /** @param {Line} line */
  const unnumbered = ({ id, name }) =>
    group.now.members.filter((it) => id && !it.student_id && it.listed_as === name);
  /** @param {Line} line */
  const remark = (line) => {
    if (isKnown(line) || unnumbered(line).length) return t("on the list already");
    return group.now.members.some((it) => it.listed_as === line.name) && t("a second of that name");
  };
  const roster = new RosterInput(t("Pupils"), t("Paste their names, one on each line"), { remark });
  const render = (/** @type {() => void} */ close) =>
    form(roster.element, t("Add"), async () => {
      /** @type {[Line[], (Line & { member: number })[]]} */
      const [add, relist] = [[], []];
      for (const line of (await roster.read()).filter((it) => !isKnown(it))) {
        const same = unnumbered(line).find((it) => relist.every((to) => to.member !== it.member));
        if (same) relist.push({ member: same.member, name: line.name, id: line.id });
        else add.push(line);
      }
      if (!add.length && !relist.length) throw new InvalidInput(t("there is nobody new to add"));
      await group.request("change_group", { add, relist, key: randomHex(12) });
      close();
    });
  return openDialog(t("Add pupils"), render, ".wide");
}

/**
 * A known number with quite another name is no match: the server then refuses it, with the cause.
 * @param {string[]} names two of them
 */
function shareAWord(...names) {
  const [one, other] = names.map((name) => name.toLowerCase().split(/[\s,]+/));
  return one.some((word) => other.includes(word));
}
