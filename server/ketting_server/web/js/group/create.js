// The dialog that makes a group.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { randomHex } from "../net/random.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { RosterInput } from "./roster-input.js";

export function openClassForm() {
  const title = textField(t("Name of the class"), {
    required: true,
    autofocus: true,
    maxlength: 80,
  });
  const roster = new RosterInput(t("Pupils"), t("Paste their names, one on each line"));
  const hint = t("Each pupil gets a slip to come in with. Their names show only within the class.");
  const create = async () => {
    const wishes = { title: title.value.trim(), roster: await roster.read(), key: randomHex(12) };
    const { group } = await connection.request("create_group", wishes);
    go(href({ group, tab: "pupils" }));
  };
  const content = [title.element, roster.element, h("p.muted.small", hint)];
  return openDialog(t("Make a class"), () => form(content, t("Make the class"), create), ".wide");
}
