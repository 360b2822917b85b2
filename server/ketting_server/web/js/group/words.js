// A group and its events, in words and links.

import { session } from "../app.js";
import { locale, t } from "../language/text.js";
import { href } from "../router.js";
import { h } from "../ui/dom.js";

/** @import { Group, GroupEvent, Member } from "./types.js" */

const KINDS = { room: t("Lesson"), tournament: t("Tournament"), league: t("League") };

export const STATUSES = { invited: t("not in yet"), in: t("in#class"), removed: t("removed") };

/** @param {Group} group */
export function teaches({ organiser, co_organisers }) {
  return [organiser, ...co_organisers].includes(session.name);
}

/** @param {Group} group */
export function pupilsOf({ members }) {
  return members.filter(({ status }) => status !== "removed");
}

/** @param {GroupEvent} event */
export function kindOf({ kind }) {
  return KINDS[kind];
}

/** @param {GroupEvent} event */
export function titleOf(event) {
  return event.title || kindOf(event);
}

/** @param {GroupEvent} event */
export function dayOf({ opened_at }) {
  return new Date(opened_at).toLocaleDateString(locale, { day: "numeric", month: "short" });
}

/** @param {GroupEvent} event */
export function addressOf({ kind, code }) {
  return href({ [kind]: code });
}

/**
 * The way back from an event, if it is a group's.
 * @param {string | null | undefined} group
 */
export function classLink(group) {
  return group && h("a.to-class", { href: href({ group }) }, t("To the class"));
}
