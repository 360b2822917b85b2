// This browser's subscription to pushes. It is for the name that asked, and ends when that goes.

import { connection, session } from "../app.js";
import { language } from "../language/text.js";
import { Emitter } from "../net/emitter.js";
import { keyring } from "../net/keyring.js";
import { storage } from "../ui/storage.js";

const SCOPE = new URL(".", location.href).href;

/** Emits "change". */
class Pushes extends Emitter {
  isOn = false;

  /** @returns {"insecure" | "uninstalled" | "unsupported" | "denied" | null} */
  get obstacle() {
    if (!isSecureContext) return "insecure";
    if (!("serviceWorker" in navigator && "PushManager" in window && window.Notification))
      // Only Apple's browsers have `standalone`, and on a phone they push only once installed.
      return "standalone" in navigator && !navigator.standalone ? "uninstalled" : "unsupported";
    return Notification.permission === "denied" ? "denied" : null;
  }

  /** End a former name's subscription. Or else renew it, as the language may have changed. */
  async start() {
    if (storage.get("push") && storage.get("push") !== (await holder())) await this.turnOff();
    await session.greeted;
    const isWanted = storage.get("push") && session.name && !this.obstacle;
    if (isWanted && Notification.permission === "granted") await this.#subscribe();
  }

  /** Call this on a click, which a browser wants to see before it asks for permission. */
  async turnOn() {
    if ((await Notification.requestPermission()) === "granted") await this.#subscribe();
    else this.emit("change");
  }

  async turnOff() {
    const subscription = await (await registration())?.pushManager.getSubscription();
    // Either will do: the server also drops a subscription that its service no longer knows.
    if (subscription) {
      const { endpoint } = subscription;
      session.greeted.then(() => connection.request("unsubscribe_push", { endpoint }));
      await subscription.unsubscribe();
    }
    await this.dismiss();
    this.#remember(null);
  }

  /** @param {string} [room] whose notification to close; by default, all */
  async dismiss(room) {
    for (const shown of (await (await registration())?.getNotifications({ tag: room })) ?? [])
      shown.close();
  }

  async #subscribe() {
    const { key } = await connection.request("get_push_key");
    const { pushManager } = await activated(await navigator.serviceWorker.register("worker.js"));
    // One that was made under another key is in the way, as after the server's database was lost.
    if (storage.get("push key") !== key) await (await pushManager.getSubscription())?.unsubscribe();
    const options = { userVisibleOnly: true, applicationServerKey: key };
    const { endpoint, keys } = (await pushManager.subscribe(options)).toJSON();
    storage.set("push key", key);
    const { token } = session.welcome;
    await connection.request("subscribe_push", { endpoint, ...keys, token, language });
    this.#remember(await holder());
  }

  /** @param {string | null} wantedBy */
  #remember(wantedBy) {
    storage.set("push", wantedBy);
    this.isOn = Boolean(wantedBy);
    this.emit("change");
  }
}

export const pushes = new Pushes();

/** Who has this browser. A token outlasts a rename, and its hash gives the next person nothing. */
async function holder() {
  const token = new TextEncoder().encode(keyring.identity?.token ?? "");
  return new Uint8Array(await crypto.subtle.digest("SHA-256", token)).join();
}

/** This server's own: another one may be served from a folder above it. */
async function registration() {
  const found = await navigator.serviceWorker?.getRegistration();
  return found?.scope === SCOPE ? found : null;
}

/** @param {ServiceWorkerRegistration} registered */
async function activated(registered) {
  const coming = () => registered.installing ?? registered.waiting;
  while (!registered.active && coming())
    await new Promise((resolve) => coming()?.addEventListener("statechange", resolve));
  return registered;
}
