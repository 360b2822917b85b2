// How to get into a room, large enough to read or scan from the back of a class.

import { t } from "../language/text.js";
import { isLoopback } from "../net/addresses.js";
import { href } from "../router.js";
import { h } from "../ui/dom.js";
import { drawQr } from "../ui/qr.js";
import { serverAddress } from "../ui/share.js";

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
  drawQr(text).then((code) => picture.append(code));
  return picture;
}
