import { t } from "../language/text.js";
import { button, h } from "./dom.js";

/** A table from columns of the form `{ title, cell(row), kind }`, where `kind` is CSS classes. */
export function table(label, columns, rows, attributesOf = () => ({})) {
  const heading = ({ title, kind = "" }) => h(`th${kind}`, { scope: "col" }, title);
  const line = (row) =>
    h(
      "tr",
      attributesOf(row),
      columns.map(({ cell, kind = "" }) => h(`td${kind}`, cell(row))),
    );
  return h(
    "table",
    { "aria-label": label },
    h("thead", h("tr", columns.map(heading))),
    h("tbody", rows.map(line)),
  );
}

/** A list that the server gives in pages. `load(after)` resolves to `{ items, next }`. */
export async function paged(load, render) {
  const element = h("div.stack");
  const all = [];
  const extend = async (after) => {
    const { items, next } = await load(after);
    all.push(...items);
    element.replaceChildren(render(all));
    if (next) element.append(button(t("Show more"), () => extend(next)));
  };
  await extend(null);
  return element;
}
