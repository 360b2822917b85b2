// Labelled inputs. Each is `{ element, input, value }`, where `value` has its proper type.

import { h } from "./dom.js";

let groups = 0;

function field(element, input, read) {
  return {
    element,
    input,
    get value() {
      return read();
    },
  };
}

function labelled(label, input, read) {
  return field(h("label.field", h("span", label), input), input, read);
}

export function textField(label, attributes) {
  const plain = { autocomplete: "off", spellcheck: "false" };
  const input = h("input", { ...plain, ...attributes });
  return labelled(label, input, () => input.value);
}

export function numberField(label, attributes) {
  const input = h("input", { type: "number", required: true, ...attributes });
  return labelled(label, input, () => (input.value === "" ? undefined : input.valueAsNumber));
}

/** `options` are `[value, text]` pairs. */
export function selectField(label, options, chosen) {
  const option = ([value, text]) => h("option", { selected: value === chosen }, text);
  const select = h("select", { "aria-label": label }, options.map(option));
  return labelled(label, select, () => options[select.selectedIndex][0]);
}

export function checkField(label, checked) {
  const input = h("input", { type: "checkbox", checked });
  return field(h("label.check", input, label), input, () => input.checked);
}

/** Options side by side. With `several`, any number can be chosen and `value` is a list. */
export function choiceField(label, options, chosen, { look = "segments", several = false } = {}) {
  const group = { type: several ? "checkbox" : "radio", name: `choice-${++groups}` };
  const inputs = options.map(([value]) => h("input", { ...group, checked: value === chosen }));
  const element = h(
    `div.choices.${look}`,
    { role: several ? "group" : "radiogroup", "aria-label": label },
    options.map(([, content], index) => h("label", inputs[index], content)),
  );
  const values = () => options.filter((_, index) => inputs[index].checked).map(([value]) => value);
  return field(element, element, () => (several ? values() : values()[0]));
}

export function fieldRow(...fields) {
  const elements = fields.map((each) => each.element);
  return h("div.field-row", elements);
}
