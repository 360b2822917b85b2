// The rules in three lines, with an example that plays along.

import { t } from "../language/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, h, prefersStillness } from "../ui/dom.js";
import { Board } from "./board.js";
import { settle } from "./cascade.js";
import { Playback } from "./playback.js";
import { cellAt, positionOf } from "./position.js";

const RULES = [
  [t("Place an orb"), t("on an empty cell or one of your own, in turns.")],
  [
    t("A full cell explodes."),
    t("That takes an orb for each neighbour: 2 in a corner, 3 on an edge, 4 inside."),
  ],
  [
    t("Explosions capture"),
    t("the cells around, and can set those off too. The last player with a cell wins."),
  ],
];
const FINER_POINTS = [
  [
    t("Round one."),
    t(
      "Place your first orb on an empty cell. Whoever has no cell after that round is out, so don’t pass it or miss it.",
    ),
  ],
  [
    t("Passing."),
    t(
      "You may pass any later turn. If nobody places an orb for three rounds, all who are still in share first place.",
    ),
  ],
  [
    t("The clock."),
    t(
      "Each move has a time limit, and running out costs you the turn. Some games add a reserve of time. Three missed turns in a row usually put you out.",
    ),
  ],
];
const START = positionOf({
  owners: ["1120", "0220", "0022", "1000"],
  points: ["1120", "0230", "0011", "1000"],
});
// Each step lights up a rule, and most make a move.
const SCRIPT = [
  { rule: 0 },
  { rule: 0, seat: 1, x: 2, y: 1 },
  { rule: 0, seat: 2, x: 2, y: 2 },
  { rule: 1, seat: 1, x: 1, y: 4 },
  { rule: 1, seat: 2, x: 3, y: 3 },
  { rule: 2, seat: 1, x: 1, y: 1 },
  { rule: 2 },
];
const STEP_MS = 1700;

export function lesson(signal) {
  const board = new Board(START.grid);
  const playback = new Playback(board, START);
  const rules = RULES.map(([lead, rest]) => h("li", h("span", h("strong", lead), " ", rest)));
  let index = -1;

  const advance = () => {
    if (playback.isBusy) return;
    index = (index + 1) % SCRIPT.length;
    const step = SCRIPT[index];
    rules.forEach((rule, at) => rule.classList.toggle("current", at === step.rule));
    if (index === 0) playback.jump(START);
    if (!step.seat) return;
    const move = { cell: cellAt(START.grid, step), seat: step.seat, alive: [1, 2] };
    playback.play(move, settle(playback.shown, move));
  };

  advance();
  const timer = setInterval(() => prefersStillness() || advance(), STEP_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  const example = h("div.example", board.element, button(t("Next move"), advance, ".when-still"));
  return h("div.lesson", example, h("ol", rules));
}

export function openRules() {
  const render = (close, signal) => [
    h("h3", t("Chain reaction")),
    lesson(signal),
    FINER_POINTS.map(([lead, rest]) => h("p", h("strong", lead), " ", rest)),
    h(
      "p.muted",
      t(
        "A cell’s digit is its owner’s seat, a coloured rim means that one more orb sets it off, and a folded corner marks the last move. A wall is nobody’s neighbour. On a keyboard, the arrows choose a cell and Enter places.",
      ),
    ),
    h("h3", t("Sum puzzle and word values")),
    h(
      "p.muted",
      t(
        "Everyone races on the same puzzle, which explains itself. Each round, you score a point for solving it and one for every player that you beat.",
      ),
    ),
  ];
  return openDialog(t("How to play"), render, ".wide");
}
