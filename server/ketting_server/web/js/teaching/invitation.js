// How to get into a room, large enough to read or scan from the back of a class.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { isLoopback } from "../net/addresses.js";
import { href } from "../router.js";
import { h, svg } from "../ui/dom.js";
import { serverAddress } from "../ui/share.js";

const QUIET_MARGIN = 3;
const SHORT_CODE = 6;

/** @param {string} room */
export function invitation(room) {
  const address = serverAddress();
  const picture = h("div.qr");
  connection
    .request("draw_qr", { text: address + href({ room }) })
    .then(({ rows }) => picture.append(qrCode(rows)));
  const isLong = room.length > SHORT_CODE;
  return h(
    "section.invitation",
    picture,
    h(
      "div",
      h("p.address", address.replace(/^https:\/\/|\/$/g, "")),
      h("p.code", { class: { long: isLong } }, isLong ? room.match(/.{1,4}/g)?.join(" ") : room),
      isLoopback(address) && h("p.warning", t("This address only works on this computer.")),
    ),
  );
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
