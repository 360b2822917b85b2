// The game in words.

import { t } from "../language/text.js";
import { shownName } from "../room/names.js";
import { isolated, listed } from "../ui/format.js";
import { followsCrash, hasLastChance } from "./misses.js";

const MOST_NAMED = 3;
const DEEDS = {
  placed: (move) => [t("You played {x}, {y}.", move), t("{name} played {x}, {y}.", move)],
  pass: (move) => [t("You passed."), t("{name} passed.", move)],
  illegal: (move) => [
    t("You lost the turn on an illegal move."),
    t("{name} lost the turn on an illegal move.", move),
  ],
  timeout: (move) => [t("You ran out of time."), t("{name} ran out of time.", move)],
  resigned: (move) => [t("You resigned."), t("{name} resigned.", move)],
  crash: (move) => [
    t("You passed: your program crashed."),
    t("{name} passed: the program crashed.", move),
  ],
  slow: (move) => [
    t("You passed: your program took too long."),
    t("{name} passed: the program took too long.", move),
  ],
  timeouts: (move) => [
    t("You were out of time {times}, and are out.", move),
    t("{name} was out of time {times}, and is out.", move),
  ],
  crashes: (move) => [
    t("You gave no move {times}, and are out.", move),
    t("{name} gave no move {times}, and is out.", move),
  ],
  taken_back: (move) => [t("You took a move back."), t("{name} took a move back.", move)],
  removed: (move) => [t("You were removed."), t("{name} was removed.", move)],
  other: (move) => [t("You moved."), t("{name} moved.", move)],
};

/** What happened in a `moved`, `resigned` or `taken_back` event. */
export function narrate(event, { players, seat: me, settings }, events) {
  const most = settings.max_timeouts;
  const who = (seat) => (seat === me ? t("You") : isolated(shownName(players[seat - 1])));
  const tell = DEEDS[deedOf(event, events, most)] ?? DEEDS.other;
  const [yours, theirs] = tell({ ...event, name: who(event.seat), times: inARow(most) });
  const deed = event.seat === me ? yours : theirs;
  const out = event.type === "resigned" ? event.out.slice(1) : (event.out ?? []);
  if (event.type === "moved" && hasLastChance(event.state, event.seat, most)) {
    const name = who(event.seat);
    return `${deed} ${event.seat === me ? t("Once more and you are out.") : t("Once more and {name} is out.", { name })}`;
  }
  if (!out.length) return deed;
  const n = out.length;
  const names = n > MOST_NAMED ? t("{n} players", { n }) : listed(out.map(who));
  const isOnlyMe = n === 1 && out[0] === me;
  return `${deed} ${isOnlyMe ? t("You are out.") : t("{names} {n|is|are} out.", { names, n })}`;
}

function deedOf(event, events, most) {
  if (event.fault) return event.fault === "crash" ? "crash" : "slow";
  if (event.cause === "timeouts" && followsCrash(event, events, most)) return "crashes";
  return event.cause ?? event.outcome ?? event.type;
}

function inARow(n) {
  const words = { 1: t("once"), 2: t("twice in a row"), 3: t("three times in a row") };
  return words[n] ?? t("{n} times in a row", { n });
}

/** Whose turn it is, and a second line: advice where it is needed, or else `news`. */
export function turnStatus({ players, seat, state, settings }, news) {
  if (state.next !== seat) {
    const isOut = seat > 0 && !state.alive.includes(seat);
    const detail = isOut ? `${news} ${whoIsOut(players, seat, state.alive)}`.trim() : news;
    const headline = t("{name}’s turn", { name: isolated(shownName(players[state.next - 1])) });
    return { seat: state.next, headline, detail };
  }
  const isLastChance = hasLastChance(state, seat, settings.max_timeouts);
  const later = isLastChance ? t("Miss this turn too and you are out.") : news;
  const detail = state.opening ? t("Pick an empty cell. Miss this turn and you are out.") : later;
  return { seat, headline: t("Your turn"), detail, urgent: true };
}

/** It stays on screen, since the next move soon replaces the news that somebody went out. */
function whoIsOut(players, seat, alive) {
  const others = players.filter((_, index) => index + 1 !== seat && !alive.includes(index + 1));
  if (!others.length) return t("You are out, but you can watch to the end.");
  const names = listed(others.map((player) => isolated(shownName(player))));
  return t("You are out, and so {n|is|are} {names}.", { names, n: others.length });
}

/** What becomes of a move that was made without a connection. */
export function pendingStatus({ seat }, { x, y }) {
  const headline = x ? t("Your move: {x}, {y}", { x, y }) : t("Your move: pass");
  return { seat, headline, detail: t("Sent once you are connected. You can still change it.") };
}
