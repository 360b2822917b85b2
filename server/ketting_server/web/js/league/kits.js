// The starter kits, for a student who has not installed Ketting.

import { t } from "../language/text.js";
import { h } from "../ui/dom.js";

const LANGUAGES = {
  python: "Python",
  javascript: "JavaScript",
  java: "Java",
  cpp: "C++",
  rust: "Rust",
  go: "Go",
};

export function kitLinks() {
  const links = Object.entries(LANGUAGES).map(([language, title]) =>
    h("li", h("a", { href: `kits/${language}.zip`, download: `${language}-bot.zip` }, title)),
  );
  return h(
    "div.kits",
    h("p.muted.small", t("Start from a bot that already plays:")),
    h("ul", links),
  );
}
