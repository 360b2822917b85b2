// A tournament's games, each of which leads to its room or its replay.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { href } from "../router.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { isolated, listed, versus } from "../ui/format.js";
import { paged } from "../ui/table.js";

const NO_SHOW = 0;

export async function openSchedule(tournament, names) {
  const load = async (after) => {
    const { fixtures, next } = await connection.request("schedule", { tournament, after });
    return { items: renamed(fixtures, names), next };
  };
  const list = await paged(load, fixtureList);
  openDialog(t("All games"), () => list, ".wide");
}

export function renamed(fixtures, names) {
  return fixtures.map((each) => ({ ...each, names: each.names.map(names.of) }));
}

export function fixtureList(fixtures) {
  return h("ul.fixtures", fixtures.map(fixture));
}

function fixture({ round, names, room, places }) {
  const placed = (place) => names.filter((_, seat) => places?.[seat] === place).map(isolated);
  const [first, absent] = [placed(1), placed(NO_SHOW)];
  const facts = [
    t("Round {round}", { round }),
    first.length > 0 && t("{names} {n|won|tied}", { names: listed(first), n: first.length }),
    absent.length > 0 &&
      t("{names} {n|didn’t|didn’t} show up", { names: listed(absent), n: absent.length }),
  ];
  const content = [h("strong", versus(names)), " ", h("small", facts.filter(Boolean).join(" · "))];
  return h("li", room ? h("a", { href: href({ room }) }, content) : h("div", content));
}
