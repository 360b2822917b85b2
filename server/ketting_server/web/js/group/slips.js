// The personal slips with which pupils come into a group: one on screen, or a sheet to print.

import { t } from "../language/text.js";
import { isLoopback } from "../net/addresses.js";
import { href } from "../router.js";
import { openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { drawQr } from "../ui/qr.js";
import { copyBox, serverAddress } from "../ui/share.js";
import { slipFragment } from "./joining.js";
import { distinctName } from "./names.js";

/**
 * @import { FollowedGroup } from "./following.js"
 * @import { Group, Member } from "./types.js"
 */

/**
 * The slips that are still to be used, or only one member's.
 * @param {Group} whole
 * @param {number | null} only
 * @param {AbortSignal} signal
 */
export async function slipSheet(whole, only, signal) {
  const { group, title, members } = whole;
  const due = members.filter((it) => it.invitation && (only ?? it.member) === it.member);
  const slips = [];
  for (const member of due) if (!signal.aborted) slips.push(await slip(whole, member));
  const hint = t("Cut them apart, and give each pupil only their own. A slip works once.");
  return h(
    "div.stack",
    h(
      "div.stack.unprinted",
      h("h1", t("Slips for {title}", { title: isolated(title) })),
      h("p.muted", slips.length ? hint : t("No slip is waiting to be used.")),
      addressWarning(),
      h(
        "div.actions",
        slips.length > 0 && button(t("Print"), () => print(), ".primary"),
        h("a.button", { href: href({ group, tab: "pupils" }) }, t("To the class")),
      ),
    ),
    h("div.slips", slips),
  );
}

/**
 * @param {FollowedGroup} group
 * @param {Member} pupil
 */
export async function renewSlip(group, { member, status }) {
  await group.request("change_group", { reinvite: member });
  const news =
    status === "in"
      ? t("The old device is out of the class. Marks and entries go along with this slip.")
      : t("The old slip no longer works.");
  await openSlip(group, group.now.members[member - 1], news);
}

/**
 * @param {FollowedGroup} group
 * @param {Member} pupil
 * @param {string} [news] what has just become of the slip before it
 */
export async function openSlip(group, pupil, news) {
  const drawn = await slip(group.now, pupil);
  const sheet = href({ group: group.now.group, tab: "slips", member: pupil.member });
  const render = (/** @type {(renews: boolean) => void} */ close) => [
    news && h("p", news),
    drawn,
    copyBox(t("Or send this link"), linkOf(pupil)),
    addressWarning(),
    h(
      "footer",
      !news && button(t("Replace this slip"), () => close(true)),
      h("a.button.primary", { href: sheet }, t("Print")),
    ),
  ];
  const title = t("The slip of {name}", { name: isolated(pupil.listed_as) });
  if (await openDialog(title, render)) await renewSlip(group, pupil);
}

/**
 * @param {Group} group
 * @param {Member} pupil
 */
async function slip({ title, members }, pupil) {
  const name = distinctName(pupil, members);
  return h(
    "section.slip",
    await drawQr(linkOf(pupil)),
    h(
      "div",
      h("h2", h("bdi", name)),
      // Namesakes who swapped slips would get each other's marks.
      name !== pupil.listed_as && h("p", h("strong", pupil.student_id)),
      h("p", h("bdi", title)),
      h("p.typed", pupil.invitation?.match(/.{5}/g)?.join(" ")),
      h("p", t("Scan the square, or type the code at")),
      h("p", h("strong", serverAddress().replace(/^https:\/\/|\/$/g, ""))),
    ),
  );
}

/** @param {Member} pupil */
function linkOf({ invitation = "" }) {
  return serverAddress() + slipFragment(invitation);
}

function addressWarning() {
  return (
    isLoopback(serverAddress()) && h("p.warning", t("This address only works on this computer."))
  );
}
