// One box for whatever a person was given: a room's code, a tournament's, a league's, or a link.

import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { h } from "../ui/dom.js";

const TOURNAMENT_CODE_LENGTH = 12;
const LEAGUE_CODE_LENGTH = 14;

export function codeBox() {
  const input = h("input", {
    "aria-label": t("Code or link"),
    placeholder: t("Have a code?"),
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "go",
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    open(input.value.trim());
  };
  return h("form.joined.code-box", { onsubmit }, input, h("button", t("Go")));
}

/** @param {string} typed */
function open(typed) {
  const [, query, fragment] = /(\?[^#]+)|(#.+)/.exec(typed) ?? [];
  // People copy a code in groups, and phones add a full stop.
  const code = typed.toLowerCase().replace(/[\s.-]/g, "");
  if (fragment) location.hash = fragment;
  else if (query) go(query);
  else if (code.length === TOURNAMENT_CODE_LENGTH) go(href({ tournament: code }));
  else if (code.length === LEAGUE_CODE_LENGTH) go(href({ league: code }));
  else if (code) go(href({ room: code }));
}
