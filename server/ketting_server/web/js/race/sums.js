// The sum puzzle: drag or key the rows around until the columns agree.

import { t } from "../language/text.js";
import { fill, h, iconButton, prefersStillness, trackPointer } from "../ui/dom.js";
import { rounded, signed } from "../ui/format.js";
import { columnSums, error, movesOf, rotated, shiftsOf, sum, target, wrap } from "./sum-rules.js";

export const sums = {
  title: t("Balance the columns"),
  question: ({ table }) => {
    const goal = target(table);
    const aim = Number.isInteger(goal)
      ? t("Slide the rows until every column adds up to {goal}.", { goal: rounded(goal) })
      : t("Slide the rows until every column is close to {goal}.", { goal: rounded(goal) });
    return `${aim} ${t("Drag them, or use the arrows.")}`;
  },
  describeMiss: (miss) => t("off by {miss}", { miss: rounded(miss) }),
  untouchedMiss: ({ table }) => error(columnSums(table, shiftsOf(table, []))),
  editor,
  solution: ({ table }, moves) => {
    const shifts = shiftsOf(table, moves);
    const rows = table.map((row, index) => h("div.strip", numbers(rotated(row, shifts[index]))));
    return frame(table, rows, h("div.totals", totals(table, shifts)));
  },
};

function editor({ table }, best, submit, remember) {
  const shifts = shiftsOf(table, best ?? []);
  const footer = h(
    "div.totals",
    { role: "status", "aria-label": t("Column sums") },
    totals(table, shifts),
  );
  const offer = () => {
    remember(movesOf(shifts));
    submit(movesOf(shifts), error(columnSums(table, shifts)));
  };

  const rows = table.map((row, index) => {
    const turn = (places) => {
      shifts[index] = wrap(shifts[index] + places, row.length);
      fill(footer, totals(table, shifts));
      return shifts[index];
    };
    return slidingRow(row, t("Row {n}", { n: index + 1 }), shifts[index], turn, offer);
  });
  return frame(table, rows, footer);
}

/** `turn(places)` returns the row's new shift, and `done` is called when it comes to rest. */
function slidingRow(row, label, shift, turn, done) {
  const belt = h("div.belt");
  const strip = h(
    "div.strip",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": label,
      "aria-valuemin": 0,
      "aria-valuemax": row.length - 1,
    },
    belt,
  );

  const draw = (shift) => {
    const shown = rotated(row, shift);
    // One more at each end, to come into view during a drag.
    fill(belt, numbers([shown.at(-1), ...shown, shown[0]]));
    strip.ariaValueNow = shift;
    strip.ariaValueText = shown.join(", ");
  };
  const glideFrom = (offset) => {
    belt.style.translate = "";
    if (!prefersStillness()) belt.animate({ translate: [`${offset}px`, "0px"] }, 130);
  };
  const cellWidth = () => strip.offsetWidth / row.length;
  const isLocked = () => strip.closest("fieldset").disabled;
  const step = (places) => {
    draw(turn(places));
    glideFrom(places * cellWidth());
    done();
  };

  strip.addEventListener("pointerdown", (down) => {
    if (isLocked() || down.button) return;
    // The numbers under the finger are replaced during the drag, so the strip holds on to it.
    strip.setPointerCapture(down.pointerId);
    let [turned, offset] = [0, 0];
    const follow = ({ clientX }) => {
      const places = Math.round((down.clientX - clientX) / cellWidth());
      if (places !== turned) draw(turn(places - turned));
      turned = places;
      offset = clientX - down.clientX + places * cellWidth();
      belt.style.translate = `${offset}px`;
    };
    trackPointer(down, follow, () => {
      glideFrom(offset);
      done();
    });
  });

  const focusOn = (line) => line?.querySelector(".strip")?.focus();
  const keys = {
    ArrowLeft: () => step(1),
    ArrowRight: () => step(-1),
    ArrowUp: () => focusOn(strip.parentElement.previousElementSibling),
    ArrowDown: () => focusOn(strip.parentElement.nextElementSibling),
  };
  strip.addEventListener("keydown", (event) => {
    if (isLocked() || event.altKey || !(event.key in keys)) return;
    event.preventDefault();
    keys[event.key]();
  });

  const arrow = (side, places) => {
    const title =
      side === "left" ? t("{label} to the left", { label }) : t("{label} to the right", { label });
    const control = iconButton(side, title, () => step(places));
    control.tabIndex = -1;
    return control;
  };
  draw(shift);
  return h("div.sliding", arrow("left", 1), strip, arrow("right", -1));
}

function frame(table, rows, footer) {
  // The widest number is a cell, or the lowest or highest sum that a column can get.
  const [lows, highs] = [Math.min, Math.max].map((pick) => table.map((row) => pick(...row)));
  const digits = Math.max(...[...lows, ...highs, sum(lows), sum(highs)].map((n) => `${n}`.length));
  const style = { "--columns": table[0].length, "--rows": table.length, "--digits": digits };
  return h("div.sums-window", h("div.sums", { style }, rows, footer));
}

function numbers(row) {
  return row.map((number) => h("span", number));
}

function totals(table, shifts) {
  const goal = target(table);
  return columnSums(table, shifts).map((sum) =>
    h(
      sum === goal ? "span.good" : "span",
      h("b", sum),
      " ",
      h("small", sum === goal ? "✓" : signed(sum - goal)),
    ),
  );
}
