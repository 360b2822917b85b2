// A QR code, which the server works out.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { svg } from "./dom.js";

const QUIET_MARGIN = 3;

/** @param {string} text */
export async function drawQr(text) {
  /** @type {{ rows: string[] }} */
  const { rows } = await connection.request("draw_qr", { text });
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}z`),
  );
  const size = rows.length + 2 * QUIET_MARGIN;
  const viewBox = `${-QUIET_MARGIN} ${-QUIET_MARGIN} ${size} ${size}`;
  const attributes = { viewBox, role: "img", "aria-label": t("QR code") };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}
