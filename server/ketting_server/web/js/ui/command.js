// Commands for a terminal, which work as they are pasted into sh, PowerShell or cmd.
//
// Those shells agree on no way to quote any text. So a name, like a secret, goes into the key of
// `--login`, which is copied but never shown.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { isLoopback } from "../net/addresses.js";
import { keyring } from "../net/keyring.js";
import { href } from "../router.js";
import { h } from "./dom.js";
import { copyBox, serverAddress } from "./share.js";

/** @typedef {{ server: string, name?: string, token?: string, password?: string }} Login */

const SAFE_IN_QUOTES = /^[\w:./?=~[\]-]+$/;
const HIDDEN = "••••••";

/** The server that this page talks to. Its public address is only its operator's word. */
function ownServer() {
  return new URL(".", location.href).href;
}

/**
 * A command that runs under your name.
 * @param {string} label
 * @param {string} command as in `ketting league work CODE`
 * @param {string} [server]
 */
export function ownCommand(label, command, server = ownServer()) {
  const { name, token } = session.welcome;
  const warning = t("The copy holds the key to your name, so keep it to yourself.");
  const isLocal = isLoopback(server) && t("It only works on this computer.");
  return [
    withLogin(label, command, { server, name, token }),
    h("p.muted.small", [warning, isLocal].filter(Boolean).join(" ")),
  ];
}

/**
 * A command for anybody, under a name of its own.
 * @param {string} label
 * @param {string} command which ends where the event's code or link goes
 * @param {{ league: string } | { tournament: string }} event
 */
export function openCommand(label, command, event) {
  const { password } = keyring;
  const link = serverAddress() + href(event);
  if (!password && SAFE_IN_QUOTES.test(link)) return copyBox(label, `${command} "${link}"`);
  const server = password ? ownServer() : serverAddress();
  return withLogin(label, `${command} ${Object.values(event)}`, { server, password });
}

/**
 * @param {string} label
 * @param {string} command
 * @param {Login} login
 */
function withLogin(label, command, login) {
  const bytes = new TextEncoder().encode(JSON.stringify(login));
  const base64 = btoa(String.fromCharCode(...bytes));
  const key = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return copyBox(label, `${command} --login ${key}`, `${command} --login ${HIDDEN}`);
}
