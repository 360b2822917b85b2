// The server's own players.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { selectField } from "../ui/fields.js";
import { HOUSE_NAME, levelName } from "../ui/format.js";
import { toast } from "../ui/toast.js";

const PATIENCE_MS = 2000;

export function isHouseBot(name, bot) {
  return bot && HOUSE_NAME.test(name);
}

export function levelField(label, chosen) {
  const levels = session.welcome.house_bots.map((level) => [level, levelName(level)]);
  return selectField(label, levels, chosen);
}

/** The reply comes once the bot is ready, which takes a while on a server's first start. */
export async function addBot(room, level) {
  const explain = () => toast(t("The computer is warming up, and takes its seat by itself"));
  const timer = setTimeout(explain, PATIENCE_MS);
  try {
    await room.request("add_bot", { level });
  } finally {
    clearTimeout(timer);
  }
}
