// The game in words.

import { isolated, listed } from "../ui/format.js";

const MOST_NAMED = 3;
const DEEDS = {
  placed: ({ x, y }) => `played ${x}, ${y}`,
  pass: () => "passed",
  illegal: () => "lost the turn on an illegal move",
  timeout: () => "ran out of time",
  resigned: () => "resigned",
};

/** What happened in a `moved` or `resigned` event. */
export function narrate(event, { players, seat: me }) {
  const who = (seat) => (seat === me ? "You" : isolated(players[seat - 1].name));
  const deed = DEEDS[event.outcome ?? event.type]?.(event) ?? "moved";
  const out = event.type === "resigned" ? event.out.slice(1) : event.out;
  const verb = out.length > 1 || out[0] === me ? "are" : "is";
  const names = out.length > MOST_NAMED ? `${out.length} players` : listed(out.map(who));
  const fallen = out.length ? ` ${names} ${verb} out.` : "";
  return `${who(event.seat)} ${deed}.${fallen}`;
}

/** Whose turn it is, and a second line: advice where it is needed, or else `news`. */
export function turnStatus({ players, seat, state }, news) {
  if (state.next !== seat) {
    const isOut = seat > 0 && !state.alive.includes(seat);
    const detail = isOut ? "You are out, but you can watch to the end." : news;
    const headline = `${isolated(players[state.next - 1].name)}’s turn`;
    return { seat: state.next, headline, detail };
  }
  const detail = state.opening ? "Pick an empty cell. Miss this turn and you are out." : news;
  return { seat, headline: "Your turn", detail, urgent: true };
}
