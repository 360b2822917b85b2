// One line in a list of rooms, which is a link as a whole.

import { t } from "../language/text.js";
import { href } from "../router.js";
import { h, icon } from "../ui/dom.js";
import { describeSettings, GAMES, isolated, versus } from "../ui/format.js";

const MOST_NAMED = 9;

export function entry(address, symbol, title, detail, action) {
  const words = h("span.summary", h("strong", title), " ", h("small", detail));
  return h("li", h("a", { href: address }, icon(symbol), words, " ", h("span.action", action)));
}

export function roomEntry(
  { room, game, status, settings, players, host, host_left, rated, result, unrated, own_puzzles },
  action,
) {
  const isWaiting = status === "waiting";
  const title =
    (isWaiting || players.length > MOST_NAMED) && host && !host_left
      ? t("{name}’s room", { name: isolated(host) })
      : versus(players.map(({ name }) => name));
  const detail = [
    isWaiting && t("{taken} of {n} {n|seat|seats}", { taken: players.length, n: settings.seats }),
    game !== "chain" && GAMES[game],
    describeSettings(game, settings, own_puzzles),
    rated && t("rated"),
    result && !rated && unrated?.length > 0 && t("not rated: somebody never moved"),
  ];
  return entry(
    href({ room }),
    game,
    title || GAMES[game],
    detail.filter(Boolean).join(" · "),
    action,
  );
}
