// What the operator's views are built from.

import { connection } from "../app.js";
import { locale, t } from "../language/text.js";
import { fill, h } from "../ui/dom.js";
import { paged } from "../ui/table.js";

/** @typedef {{ name: string, text: string }} Line */

/**
 * A list from the server. `refresh` reads it anew, with more `fields` for the request if given.
 * @param {{ type: string, key: string, nothing: string }} source `key` has the reply's items
 * @param {(item: any, refresh: () => Promise<void>) => Node} render
 */
export function listing({ type, key, nothing }, render) {
  const element = h("div");
  let [latest, asked] = [0, {}];
  const load = async (/** @type {string | null} */ after) => {
    const reply = await connection.request(type, { ...asked, after });
    return { items: reply[key], next: reply.next };
  };
  const show = (/** @type {unknown[]} */ items) => {
    const rows = items.map((each) => render(each, () => refresh()));
    return rows.length ? h("ul.items", rows) : h("p.empty", nothing);
  };
  const refresh = async (fields = asked) => {
    const own = ++latest;
    asked = fields;
    const list = await paged(load, show);
    if (own === latest) fill(element, list);
  };
  refresh();
  return { element, refresh };
}

/**
 * @param {unknown} title
 * @param {unknown[]} details those that are false are left out
 * @param {unknown[]} actions
 * @param {unknown} [more]
 */
export function item(title, details, actions, more) {
  const small = h("p.muted.small", details.filter(Boolean).join(" · "));
  return h("li", h("div.words", h("strong", title), small, more), h("div.actions", actions));
}

/**
 * @param {Line[]} lines
 * @param {string} [reported] whose lines stand out
 */
export function transcript(lines, reported) {
  const line = (/** @type {Line} */ { name, text }) =>
    h(
      "li",
      { class: { reported: name === reported } },
      h("strong", h("bdi", name)),
      " ",
      h("bdi", text),
    );
  const spoken = lines.filter(({ text }) => text).map(line);
  return spoken.length ? h("ol.transcript", spoken) : h("p.empty", t("Nobody said anything."));
}

/** @param {number} ms since 1970 */
export function moment(ms) {
  return new Date(ms).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * The code in what was typed or pasted: itself, or an invitation's link.
 * @param {string} text
 * @param {"room" | "group"} kind
 */
export function codeIn(text, kind) {
  const linked = new URLSearchParams(text.split("#")[0].split("?")[1]).get(kind);
  return (linked ?? text).trim().toLowerCase();
}

/**
 * A link to the players' page. It opens beside this one, which would forget its token.
 * @param {"room" | "tournament"} kind
 * @param {string} code
 * @param {string} text
 */
export function linkTo(kind, code, text) {
  const href = `./?${new URLSearchParams({ [kind]: code })}`;
  return h("a.quiet", { href, target: "_blank", rel: "noopener" }, h("bdi", text));
}
