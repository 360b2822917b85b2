// A group's marks as a file for a spreadsheet.

import { t } from "../language/text.js";
import { csvText } from "../ui/csv.js";
import { download } from "../ui/share.js";
import { distinctName } from "./names.js";
import { STATUSES, titleOf } from "./words.js";

/**
 * @param {string} title the group's
 * @param {import("./types.js").Marks} marks
 */
export function saveMarks(title, { events, rows }) {
  const columns = events.map((it, at) => `${at + 1}. ${titleOf(it)} (${dateOf(it.opened_at)})`);
  const members = rows.map((row) => row.member);
  const lines = rows.map(({ member, points }) => [
    member.student_id ? member.listed_as : distinctName(member, members),
    ...[member.student_id, STATUSES[member.status]],
    ...points,
  ]);
  const text = csvText([[t("Name"), t("Student number"), t("Status"), ...columns], ...lines]);
  const words = title.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  download(`${[...words, dateOf(Date.now())].join("-")}.csv`, "text/csv", text);
}

/**
 * The day as it is here, written so that it sorts.
 * @param {number} ms since 1970
 */
function dateOf(ms) {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
