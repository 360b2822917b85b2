// The dialog that opens a league for a group.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { randomHex } from "../net/random.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";

/** @param {string} group its code */
export function openLeagueForm(group) {
  const title = textField(t("Title"), { autofocus: true, maxlength: 80 });
  const deadline = textField(t("Deadline, if any"), { type: "datetime-local" });
  const hint = t(
    "Pupils hand in programs that play chain reaction. You run them from a terminal, with the command on the league’s page.",
  );
  const create = async () => {
    const { league } = await connection.request("create_league", {
      group,
      title: title.value.trim(),
      deadline: deadline.value ? new Date(deadline.value).getTime() : undefined,
      key: randomHex(12),
    });
    go(href({ league }));
  };
  const content = [h("p.muted", hint), title.element, deadline.element];
  return openDialog(t("Open a league"), () => form(content, t("Open the league"), create));
}
