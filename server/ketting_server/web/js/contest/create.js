// The dialog that sets up a tournament.

import { connection } from "../app.js";
import { eventSettings } from "../group/event-settings.js";
import { t } from "../language/text.js";
import { timeField } from "../lobby/settings.js";
import { randomHex } from "../net/random.js";
import { isSlow } from "../net/slow.js";
import { go, href } from "../router.js";
import { form, openDialog } from "../ui/dialog.js";
import { checkField, textField } from "../ui/fields.js";
import { tournamentOptions } from "./options.js";

export function openTournamentForm(group) {
  const title = textField(t("Title"), { placeholder: t("Friday cup"), autofocus: true });
  const chosen = eventSettings(group, { tournament: true });
  const options = tournamentOptions({ group: group?.group });
  const rated = checkField(t("Count for the ratings"), !group);
  rated.element.hidden = Boolean(group);
  const showUpMs = timeField(t("Time to show up"), [15, 30, 60, 120, 300], 15);
  // Nobody has to show up for a slow game.
  chosen.element.addEventListener("change", () => (showUpMs.element.hidden = isSlow(chosen.clock())));

  const create = async () => {
    const wishes = await options.read();
    const choice = await chosen.read();
    const { tournament } = await connection.request("create_tournament", {
      ...choice,
      ...wishes,
      group: group?.group,
      title: title.value.trim() || choice.title,
      rounds: wishes.rounds || undefined,
      rated: rated.value,
      show_up_ms: showUpMs.value,
      key: randomHex(12),
    });
    go(href({ tournament }));
  };
  const content = [title, chosen, showUpMs, options, rated].map((part) => part.element);
  return openDialog(
    t("Run a tournament"),
    () => form(content, t("Create tournament"), create),
    ".wide",
  );
}
