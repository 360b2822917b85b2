// A group's name, its teachers, and its end.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { confirm, form, InvalidInput, openDialog } from "../ui/dialog.js";
import { button, h, iconButton, live, singly } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { isolated } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { exportButton } from "./marks.js";
import { ownGroups } from "./own.js";

/** @import { FollowedGroup } from "./following.js" */

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
export function settingsTab(group, signal) {
  const { organiser } = group.now;
  if (organiser === session.name) return [naming(group), colleagues(group, signal), ending(group)];
  const note = t("Only {name} can choose colleagues, or delete the class.", {
    name: isolated(organiser),
  });
  return [naming(group), h("p.muted", note)];
}

/** @param {FollowedGroup} group */
function naming(group) {
  const attributes = { required: true, maxlength: 80, value: group.now.title };
  const title = textField(t("Name of the class"), attributes);
  const rename = () => group.request("change_group", { title: title.value.trim() });
  return h("section.card", form(title.element, t("Rename"), rename));
}

/**
 * @param {FollowedGroup} group
 * @param {AbortSignal} signal
 */
function colleagues(group, signal) {
  const name = textField(t("Colleague’s name on this server"), { required: true });
  const add = async () => {
    const co_organisers = [...group.now.co_organisers, name.value.trim()];
    await group.request("change_group", { co_organisers });
    name.input.value = "";
  };
  /** @param {string} colleague */
  const drop = async (colleague) => {
    const question = t("Remove {name}?", { name: isolated(colleague) });
    if (!(await confirm(question, t("They no longer see the class."), t("Remove")))) return;
    const co_organisers = group.now.co_organisers.filter((each) => each !== colleague);
    await group.request("change_group", { co_organisers });
    name.input.focus();
  };
  /** @param {string} each */
  const line = (each) =>
    h(
      "li",
      h("span.who", h("bdi", each)),
      iconButton(
        "close",
        t("Remove {name}", { name: each }),
        singly(() => drop(each)),
      ),
    );
  const list = h("ul.lines", { "aria-label": t("Colleagues") });
  const show = live(list, (/** @type {string[]} */ names) => names.map(line));
  group.on("change", () => show(group.now.co_organisers), signal);
  show(group.now.co_organisers);
  const hint = t(
    "A colleague sees all marks and slips, and opens lessons. They pick a name on this page first.",
  );
  return h(
    "section.card.stack",
    [h("h2", t("Colleagues")), h("p.muted.small", hint), list],
    form(name.element, t("Add"), add),
  );
}

/** @param {FollowedGroup} group */
function ending(group) {
  return h(
    "section.card.stack",
    h("h2", t("The end of the year")),
    h(
      "div.actions",
      button(t("Delete the class"), () => openDeletion(group)),
    ),
  );
}

/** @param {FollowedGroup} group */
function openDeletion(group) {
  const { title } = group.now;
  const typed = textField(t("Type the name of the class to be sure"), { required: true });
  const plain = (/** @type {string} */ text) => text.normalize().replace(/\s/g, "").toLowerCase();
  const remove = async () => {
    if (plain(typed.value) !== plain(title)) {
      throw new InvalidInput(t("that is not the name of this class"));
    }
    await group.delete();
    await ownGroups.refresh();
    go(href());
    toast(t("{title} has been deleted.", { title: isolated(title) }));
  };
  const consequence = t(
    "This deletes its list of pupils, its lessons, tournaments and leagues, all marks, answers and entries, and its kept puzzles. It can’t be undone, so export the marks first.",
  );
  const content = [h("p", consequence), h("div.actions", exportButton(group)), typed.element];
  const deletion = form(content, t("Delete for good"), remove);
  deletion.querySelector("footer button").className = "danger";
  return openDialog(t("Delete {title}?", { title: isolated(title) }), () => deletion);
}
