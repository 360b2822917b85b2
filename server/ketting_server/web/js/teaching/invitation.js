// How to get into a room, large enough to read or scan from the back of a class.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { isLoopback } from "../net/addresses.js";
import { href } from "../router.js";
import { h, svg } from "../ui/dom.js";
import { serverAddress } from "../ui/share.js";

const QUIET_MARGIN = 3;
const SHORT_CODE = 6;

/**
 * A group's pupils need no code: the room is on their own page.
 * @param {string} room
 * @param {boolean} [hasCode]
 */
export function invitation(room, hasCode = true) {
  const address = serverAddress();
  const isLong = room.length > SHORT_CODE;
  const code = isLong ? room.match(/.{1,4}/g)?.join(" ") : room;
  return h(
    "section.invitation",
    qrPicture(address + href({ room })),
    h(
      "div",
      h("p.address", address.replace(/^https:\/\/|\/$/g, "")),
      hasCode && h("p.code", { class: { long: isLong } }, code),
      isLoopback(address) && h("p.warning", t("This address only works on this computer.")),
    ),
  );
}

/** @param {string} text */
export function qrPicture(text) {
  const picture = h("div.qr");
  connection.request("draw_qr", { text }).then(({ rows }) => picture.append(qrCode(rows)));
  return picture;
}

/** @param {string[]} rows */
function qrCode(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index} ${y}h${run.length}v1H${index}z`),
  );
  const size = rows.length + 2 * QUIET_MARGIN;
  const viewBox = `${-QUIET_MARGIN} ${-QUIET_MARGIN} ${size} ${size}`;
  const attributes = { viewBox, role: "img", "aria-label": t("QR code") };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}
