// The top of every view: the rules, the theme, your name and the state of the connection.

import { connection, session } from "./app.js";
import { openRules } from "./chain/lesson.js";
import { ownGroups } from "./group/own.js";
import { openAccount } from "./identity/account.js";
import { ensureName } from "./identity/naming.js";
import { languageSwitch, translateFrame } from "./language/switch.js";
import { t } from "./language/text.js";
import { button, h, iconButton, live } from "./ui/dom.js";
import { sentence } from "./ui/format.js";
import { storage } from "./ui/storage.js";
import { toast } from "./ui/toast.js";

export function startHeader() {
  translateFrame();
  const account = h("button.account", {
    hidden: true,
    onclick: () => (session.name ? openAccount() : ensureName()),
  });
  document.querySelector(".masthead nav").append(button(t("Rules"), openRules, ".plain"));
  document.querySelector("#tools").append(languageSwitch(), themeSwitch(), account);

  const showName = live(account, (name) => h("bdi", name || t("Pick a name")));
  ownGroups.on("change", () => showName(ownGroups.yourName));
  session.on("welcome", () => {
    showName(ownGroups.yourName);
    account.hidden = false;
  });
  session.on("locked", () => (account.hidden = true));
  session.on("refused", (name, refusal) => {
    toast(`${t("You are no longer playing as {name}.", { name })} ${sentence(refusal.message)}`);
  });

  const link = document.querySelector("#link");
  connection.on("lost", () => link.firstChild || link.append(h("span", t("Reconnecting…"))));
  connection.on("greeted", () => link.replaceChildren());
}

function themeSwitch() {
  const { style } = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  style.colorScheme = storage.get("theme") ?? "";
  return iconButton("theme", t("Switch between light and dark"), () => {
    const theme = (style.colorScheme || system()) === "dark" ? "light" : "dark";
    style.colorScheme = theme === system() ? "" : theme;
    storage.set("theme", style.colorScheme);
  });
}
