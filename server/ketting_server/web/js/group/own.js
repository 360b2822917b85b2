// The groups that you organise or are in, for the header and the lobby.

import { connection, session } from "../app.js";
import { Emitter } from "../net/emitter.js";
import { tellShutOut } from "./following.js";

/** @import { Summary } from "./types.js" */

/** Emits "change". */
class OwnGroups extends Emitter {
  /** @type {Summary[]} Newest first. */
  all = [];

  /** What the teachers call you, or else the name that you play under. */
  get yourName() {
    return this.all.find(({ listed_as }) => listed_as)?.listed_as ?? session.name;
  }

  async refresh() {
    if (!session.name) return;
    this.all = (await connection.request("list_groups", { notify: true })).groups;
    this.emit("change");
  }
}

export const ownGroups = new OwnGroups();

export function startOwnGroups() {
  const refresh = () => ownGroups.refresh().catch(() => {});
  session.on("welcome", () => {
    if (!session.name) ownGroups.all = [];
    refresh();
  });
  connection.on("message", (/** @type {{ type: string }} */ { type }) => {
    if (type !== "shut_out") return;
    tellShutOut();
    refresh();
  });
}
