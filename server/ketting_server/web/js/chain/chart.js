// Each seat's share of the cells over a game, as stacked bands.

import { t } from "../language/text.js";
import { h, svg } from "../ui/dom.js";
import { bands, labelSpot } from "./shares.js";

const THINNEST_LABELLED = 0.09;

/** `steps` has each step's amounts by seat. They may stop short of the `last` step. */
export function shareChart(
  steps,
  last = Math.max(1, steps.length - 1),
  label = t("Each seat’s share of the cells, move by move"),
) {
  const seats = bands(steps);
  const cursor = h("div.cursor");
  const element = h(
    "div.chart",
    { role: "img", "aria-label": label },
    svg("svg", { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" }, seats.map(area)),
    steps.length > last && seats.map(digit),
    cursor,
  );
  return { element, mark: (step) => (cursor.style.left = percent(step / last)) };
}

function area(band, index) {
  const edge = (side) => band.map((edges, step) => `${step},${edges[side].toFixed(4)}`);
  const points = [...edge(0), ...edge(1).reverse()].join(" ");
  return svg("polygon", { points, "data-seat": index + 1 });
}

function digit(band, index) {
  const { x, y, thickness } = labelSpot(band);
  const style = { left: percent(x), top: percent(y) };
  return thickness >= THINNEST_LABELLED && h("b", { style }, index + 1);
}

function percent(fraction) {
  return `${100 * fraction}%`;
}
