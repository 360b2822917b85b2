// One box for whatever a person was given: the code of a room, a slip and so on, or a link.

import { INVITATION_LENGTH, useSlip } from "../group/joining.js";
import { t } from "../language/text.js";
import { go, href } from "../router.js";
import { h, singly } from "../ui/dom.js";

const TOURNAMENT_CODE_LENGTH = 12;
const LEAGUE_CODE_LENGTH = 14;
const GROUP_CODE_LENGTH = 16;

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
  const attempt = singly(() => open(input.value.trim()));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(event);
  };
  return h("form.joined.code-box", { onsubmit }, input, h("button", t("Go")));
}

/** @param {string} typed */
async function open(typed) {
  const [, query, fragment] = /(\?[^#]+)|(#.+)/.exec(typed) ?? [];
  // People copy a code in groups, and phones add a full stop.
  const code = typed.toLowerCase().replace(/[\s.-]/g, "");
  if (fragment) location.hash = fragment;
  else if (query) go(query);
  else if (code.length === INVITATION_LENGTH) await useSlip(code);
  else if (code.length === GROUP_CODE_LENGTH) go(href({ group: code }));
  else if (code.length === TOURNAMENT_CODE_LENGTH) go(href({ tournament: code }));
  else if (code.length === LEAGUE_CODE_LENGTH) go(href({ league: code }));
  else if (code) go(href({ room: code }));
}
