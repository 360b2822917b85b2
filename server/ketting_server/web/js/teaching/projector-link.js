// The link with which another machine shows a room, and nothing else.

import { t } from "../language/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, h } from "../ui/dom.js";
import { linkBox, serverAddress } from "../ui/share.js";
import { qrPicture } from "./invitation.js";

/** @param {import("../race/types.js").Room} room */
export function projectorLinkButton(room) {
  const title = t("Projector link");
  return button(title, async () => {
    // A browser keeps a fragment to itself, so the secret is in no proxy's log.
    const tail = `projector.html#${(await room.request("make_projector_link")).link}`;
    const render = () =>
      h(
        "div.stack.projector-link",
        h(
          "p",
          t(
            "Open this on the projector’s machine. It needs no name or password, shows only this room, and follows the class to the next one.",
          ),
        ),
        qrPicture(serverAddress() + tail),
        linkBox(title, tail),
      );
    await openDialog(title, render);
  });
}
