// All names, and those whose addresses are shut.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { button, h } from "../ui/dom.js";
import { textField } from "../ui/fields.js";
import { item, listing, moment } from "./parts.js";
import { describeAccount, openPlayer } from "./player.js";

/** @import { Account } from "./player.js" */

const TYPING_MS = 200;

export function playersView() {
  const shut = listing(
    { type: "list_shut_addresses", key: "addresses", nothing: t("No address is shut.") },
    shutItem,
  );
  const manage = async (/** @type {string} */ name) => {
    await openPlayer(name);
    await Promise.all([players.refresh(), shut.refresh()]);
  };
  const players = listing(
    { type: "list_players", key: "players", nothing: t("No names were found.") },
    (/** @type {Account} */ account) =>
      item(h("bdi", account.name), describeAccount(account), [
        button(t("Manage"), () => manage(account.name)),
      ]),
  );
  let timer = 0;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => players.refresh({ search: search.value }), TYPING_MS);
  };
  const search = textField(t("Search"), { type: "search", autocapitalize: "off", oninput });
  const addresses = h("details", h("summary", t("Shut addresses")), shut.element);
  return h("div.stack", addresses, search.element, players.element);
}

/**
 * @param {{ name: string, until: number, others: number }} shut
 * @param {() => Promise<void>} refresh
 */
function shutItem({ name, until, others }, refresh) {
  const lift = async () => {
    await connection.request("shut_address", { name, duration_ms: 0 });
    await refresh();
  };
  const details = [
    t("until {time}", { time: moment(until) }),
    t("{n} other {n|name|names} there", { n: others }),
  ];
  return item(h("bdi", name), details, [button(t("Lift"), lift)]);
}
