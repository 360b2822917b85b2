// The choice of a language, and the few texts that index.html holds.

import { h } from "../ui/dom.js";
import { reload } from "../ui/reload.js";
import { storage } from "../ui/storage.js";
import { language, t } from "./text.js";

const NAMES = { en: "English", nl: "Nederlands", fr: "Français" };

export function languageSwitch() {
  const options = Object.entries(NAMES).map(([code, name]) =>
    h("option", { value: code, lang: code, selected: code === language }, name),
  );
  const onchange = () => {
    storage.set("language", select.value);
    reload();
  };
  const select = h("select", { "aria-label": t("The page’s language"), onchange }, options);
  return h("div.language", h("span", { "aria-hidden": "true" }, language.toUpperCase()), select);
}

export function translateFrame() {
  document.documentElement.lang = language;
  document.querySelector(".masthead nav")?.setAttribute("aria-label", t("Pages"));
  document.querySelector(".masthead nav a")?.replaceChildren(t("Leaderboard"));
  document.querySelector("#summons")?.setAttribute("aria-label", t("Your other games"));
}
