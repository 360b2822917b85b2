// The switch for notifications, and its offer beside a slow game.

import { session } from "../app.js";
import { toFragment } from "../identity/transfer.js";
import { t } from "../language/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, iconButton, live } from "../ui/dom.js";
import { linkBox } from "../ui/share.js";
import { storage } from "../ui/storage.js";
import { toast } from "../ui/toast.js";
import { pushes } from "./subscription.js";

const OBSTACLES = {
  insecure: t("Notifications need an address that starts with https://. Ask the operator for one."),
  unsupported: t("This browser can’t show notifications."),
  denied: t("This browser blocks notifications from this site. Allow them in its settings."),
};

export function openNotifications() {
  return openDialog(
    t("Notifications"),
    (/** @type {unknown} */ _, /** @type {AbortSignal} */ signal) => {
      const element = h("div.stack", { role: "status" });
      const show = live(element, state);
      const render = () => show([pushes.obstacle, pushes.isOn]);
      pushes.on("change", render, signal);
      render();
      return [
        h("p", t("Hear of a challenge, your turn in a slow game, and a deadline that is near.")),
        element,
      ];
    },
  );
}

/**
 * @param {import("../net/room.js").Room} room
 * @param {AbortSignal} signal
 */
export function notificationOffer(room, signal) {
  const element = h("div.reminder");
  const decline = () => {
    storage.set("push declined", true);
    render();
  };
  const accept = () => (pushes.obstacle ? openNotifications() : turnOn());
  const show = live(
    element,
    (/** @type {boolean} */ isOffered) =>
      isOffered && [
        button(t("Notify me when it is my turn"), accept, ".link"),
        iconButton("close", t("No, thanks"), decline),
      ],
  );
  const render = () => {
    const isSettled = storage.get("push") || storage.get("push declined");
    const people = room.now.players.filter((/** @type {{ bot: boolean }} */ { bot }) => !bot);
    const canWait = room.isPlaying && people.length > 1;
    show(canWait && !isSettled && (!pushes.obstacle || pushes.obstacle === "uninstalled"));
  };
  pushes.on("change", render, signal);
  room.on("change", render, signal);
  render();
  return element;
}

/** @param {[typeof pushes.obstacle, boolean]} now */
function state([obstacle, isOn]) {
  if (obstacle === "uninstalled") return installing();
  if (obstacle) return h("p.muted", OBSTACLES[obstacle]);
  return [
    h("p.muted", isOn ? t("They are on in this browser.") : t("They are off in this browser.")),
    isOn ? button(t("Turn off"), () => pushes.turnOff()) : button(t("Turn on"), turnOn, ".primary"),
  ];
}

/** An installed page has a storage of its own there, so it starts without a name. */
function installing() {
  return [
    h("p", t("On an iPhone or iPad, that takes installing this page.")),
    linkBox(t("1. Copy this link, and keep it to yourself"), toFragment(session.welcome)),
    h("p", t("2. Press Share, then Add to Home Screen, and open Ketting from there.")),
    h(
      "p",
      t("3. Press “{pick}”, then “{elsewhere}”, and paste the link.", {
        pick: t("Pick a name"),
        elsewhere: t("I have a name on another device"),
      }),
    ),
    h("p", t("4. Press your name, and turn notifications on.")),
  ];
}

async function turnOn() {
  try {
    await pushes.turnOn();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    toast(t("This browser could not reach its push service."));
  }
  if (pushes.obstacle === "denied") toast(OBSTACLES.denied);
}
