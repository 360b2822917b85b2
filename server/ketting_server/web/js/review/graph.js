// Everyone's chances over a game, with its marked turns, to click through.

import { shareChart } from "../chain/chart.js";
import { t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { MARKS, SIGNS } from "./wording.js";

/**
 * @param {(number[] | undefined)[]} chances by step and seat, as far as they are known
 * @param {(import("./feed.js").Turn | undefined)[]} turns by step, the turn that led to it
 * @param {(step: number) => void} seek
 */
export function chanceGraph(chances, turns, seek) {
  const known = chances.filter((each) => each !== undefined);
  const last = Math.max(1, chances.length - 1);
  const chart = shareChart(known, last, t("Each seat’s chance of winning, move by move"));
  chart.element.addEventListener("click", (/** @type {MouseEvent} */ { clientX }) => {
    const { left, width } = chart.element.getBoundingClientRect();
    seek(Math.round(((clientX - left) / width) * last));
  });
  const signs = turns.map((turn, step) => {
    if (!turn?.mark) return null;
    const style = { left: `${(100 * step) / last}%` };
    const title = `${SIGNS[turn.mark]} ${MARKS[turn.mark]}`;
    return h(`i.${turn.mark}`, { style, title, "data-seat": turn.seat, onclick: () => seek(step) });
  });
  const element = h("div.graph", chart.element, h("div.signs", { "aria-hidden": "true" }, signs));
  return { element, mark: chart.mark };
}
