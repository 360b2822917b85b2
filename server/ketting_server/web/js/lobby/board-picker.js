// The choice of a board: a plain one, a built-in map, or your own drawing.

import { session } from "../app.js";
import { thumbnail } from "../chain/thumbnail.js";
import { t } from "../language/text.js";
import { InvalidInput } from "../ui/dialog.js";
import { fill, h, icon } from "../ui/dom.js";
import { choiceField, fieldRow, numberField } from "../ui/fields.js";
import { mapName } from "../ui/format.js";
import { wallEditor } from "./wall-editor.js";
import { resized } from "./walls.js";

const MAX_SIDE = 32;
const USUAL_SIDE = 8;
const PLAIN = Symbol("plain");
const DRAWN = Symbol("drawn");

/** `read()` gives the settings of each board that is chosen. */
export function boardPicker({ several }) {
  const option = (value, picture, name) => [value, [picture, h("small", name)]];
  const maps = Object.entries(session.welcome.maps ?? {});
  const options = [
    option(PLAIN, thumbnail(resized([], USUAL_SIDE, USUAL_SIDE)), t("Plain")),
    ...maps.map(([name, rows]) => option(name, thumbnail(rows), mapName(name))),
    option(DRAWN, icon("pencil"), t("Draw#walls")),
  ];
  const choice = choiceField(t("Board"), options, PLAIN, { look: "boards", several });
  const [width, height] = [t("Width"), t("Height")].map((label) =>
    numberField(label, { min: 1, max: MAX_SIDE, value: USUAL_SIDE }),
  );
  const size = fieldRow(width, height);
  const editor = wallEditor();
  const details = h("div.stack", size);
  const chosen = () => [choice.value].flat();

  const resize = () => {
    const isValid = width.input.validity.valid && height.input.validity.valid;
    if (isValid) editor.resize(width.value, height.value);
  };
  size.addEventListener("input", resize);
  resize();
  choice.element.addEventListener("change", () => {
    const [isPlain, isDrawn] = [PLAIN, DRAWN].map((kind) => chosen().includes(kind));
    fill(details, (isPlain || isDrawn) && size, isDrawn && editor.element);
  });

  const settingsFor = (value) => {
    if (value === PLAIN) return { width: width.value, height: height.value };
    return value === DRAWN ? { board: editor.read() } : { map: value };
  };
  const read = () => {
    if (!chosen().length) throw new InvalidInput(t("choose at least one board"));
    return chosen().map(settingsFor);
  };
  const label = h("span", several ? t("Boards, which take turns") : t("Board"));
  return { element: h("div.stack", h("div.field", label, choice.element), details), read };
}
