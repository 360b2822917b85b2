// The dialog that sets up a tournament.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { gameSettings, timeField } from "../lobby/settings.js";
import { randomHex } from "../net/random.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { fieldRow, numberField, textField } from "../ui/fields.js";

export function openTournamentForm() {
  const title = textField(t("Title"), { placeholder: t("Friday cup"), autofocus: true });
  const chosen = gameSettings({ tournament: true });
  const rounds = numberField(t("Rounds"), { min: 1, required: false, placeholder: t("Automatic") });
  const showUpMs = timeField(t("Time to show up"), [15, 30, 60, 120, 300], 15);

  const create = async () => {
    const { tournament } = await connection.request("create_tournament", {
      ...chosen.read(),
      title: title.value.trim(),
      rounds: rounds.value,
      show_up_ms: showUpMs.value,
      key: randomHex(12),
    });
    go(href({ tournament }));
  };
  const content = [title.element, chosen.element, fieldRow(rounds, showUpMs)];
  return openDialog(
    t("Run a tournament"),
    () => form(content, t("Create tournament"), create),
    ".wide",
  );
}
