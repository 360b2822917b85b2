// Lets a teacher say which columns of a class list have the name and the student number.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { selectField } from "../ui/fields.js";
import { capitalised } from "../ui/format.js";

/**
 * @typedef {object} Reading the reply to `read_roster`
 * @property {string[]} names
 * @property {(string | null)[]} [ids]
 * @property {{ heading: string | null, sample: string }[]} [columns]
 * @property {number[]} [name_columns]
 * @property {number | null} [id_column]
 */

const NONE = -1;
const NAME_PARTS = [t("Name from"), t("followed by"), t("and then by")];

/**
 * `read()` gives the fields for `read_roster`: the server's own choice, until that is changed.
 * @param {Reading} reading
 * @param {boolean} withIds
 * @param {() => void} onchange
 */
export function columnPicker({ columns = [], name_columns = [], id_column }, withIds, onchange) {
  const named = columns.map(({ heading, sample }, index) => {
    const title = heading || capitalised(t("column {n}", { n: index + 1 }));
    return [index, sample ? `${title} (${sample})` : title];
  });
  const options = [[NONE, "–"], ...named];
  const parts = NAME_PARTS.slice(0, columns.length).map((label, index) =>
    selectField(label, options, name_columns[index] ?? NONE),
  );
  const id = selectField(t("Student number from"), options, id_column ?? NONE);
  const fields = [...parts, ...(withIds ? [id] : [])].map((field) => field.element);
  const read = () => {
    const picked = parts.map((part) => part.value).filter((column) => column !== NONE);
    const names = picked.length ? [...new Set(picked)] : undefined;
    return { name_columns: names, id_column: withIds ? id.value : NONE };
  };
  const element = h(
    "div.field-row",
    { role: "group", "aria-label": t("Columns"), onchange },
    fields,
  );
  return { element: (columns.length > 1 || !name_columns.length) && element, read };
}
