// The dialog that sets up a tournament.

import { connection } from "../app.js";
import { gameSettings, timeField } from "../lobby/settings.js";
import { randomHex } from "../net/random.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { fieldRow, numberField, textField } from "../ui/fields.js";

export function openTournamentForm() {
  const title = textField("Title", { placeholder: "Friday cup", autofocus: true });
  const chosen = gameSettings({ tournament: true });
  const rounds = numberField("Rounds", { min: 1, required: false, placeholder: "Automatic" });
  const showUpMs = timeField("Time to show up", [15, 30, 60, 120, 300], 15);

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
  return openDialog("Run a tournament", () => form(content, "Create tournament", create), ".wide");
}
