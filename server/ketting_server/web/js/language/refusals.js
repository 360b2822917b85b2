// The server's errors in the reader's language. The server itself speaks English.
//
// A catalogue has each of the server's reasons as `refusal: REASON`, with placeholders for its
// `args`. An error without a reason is told by its code.

import { catalogue, language, t } from "./text.js";

/** @type {Record<string, (n: string) => string>} */
const PLACES = {
  table: (n) => t("table {n}", { n }),
  line: (n) => t("line {n}", { n }),
  row: (n) => t("row {n}", { n }),
  item: (n) => t("item {n}", { n }),
  column: (n) => t("column {n}", { n }),
};

/** @type {Record<string, string>} */
const BY_CODE = {
  bad_answer: t("that answer can’t be used"),
  bad_invitation: t("that invitation can’t be used"),
  bad_message: t("the server did not understand that"),
  bad_name: t("that name can’t be used"),
  bad_password: t("that is not this server’s password"),
  bad_protocol: t("this page is out of date; reload it"),
  bad_settings: t("those settings can’t be used"),
  bad_token: t("that name and token don’t go together"),
  banned: t("the operator has banned this name"),
  hello_first: t("pick a name first"),
  name_taken: t("that name is taken; pick another"),
  no_attempts: t("you have no attempts left"),
  no_group: t("there is no such group"),
  no_league: t("there is no such league"),
  no_player: t("there is no such player"),
  no_report: t("there is no such report"),
  no_room: t("there is no such room"),
  no_tournament: t("there is no such tournament"),
  not_allowed: t("that is not allowed"),
  not_host: t("only the host can do that"),
  not_playing: t("you are not in a running game"),
  not_seated: t("that takes a seat in the game"),
  not_your_turn: t("It is not your turn"),
  rate_limited: t("that is too much for now; try again later"),
  room_full: t("there is no seat left"),
  room_started: t("it has already started"),
  stale_round: t("that round is over"),
  stale_turn: t("that turn is over"),
  too_few_players: t("there are too few players"),
  unavailable: t("the server can’t be reached; try again"),
};
// These have so many causes that the code alone would leave a person guessing.
const VAGUE = new Set(["bad_answer", "bad_message", "bad_name", "bad_settings", "not_allowed"]);

/**
 * @param {{code: string, message: string, reason?: string, args?: Record<string, string | number>}} error
 */
export function translateRefusal({ code, message, reason, args = {} }) {
  if (language === "en") return message;
  const key = `refusal: ${reason}`;
  if (key in catalogue) {
    const cause = t(key, args);
    const place = Object.keys(PLACES)
      .filter((unit) => unit in args)
      .map((unit) => PLACES[unit](String(args[unit])))
      .join(", ");
    return place ? t("{place}: {cause}", { place, cause }) : cause;
  }
  const gist = BY_CODE[code];
  if (!gist) return message;
  return VAGUE.has(code) ? `${gist} (${message})` : gist;
}
