// The choice of up to eight rivals, by name or from a list.

import { session } from "../app.js";
import { t } from "../language/text.js";
import { shownName } from "../room/names.js";
import { InvalidInput } from "../ui/dialog.js";
import { button, fill, h, iconButton } from "../ui/dom.js";

/** @import { Person } from "./types.js" */

const MOST_RIVALS = 8;

/**
 * @param {Person[]} first those who are chosen already
 * @param {Person[]} offered those who can be picked without typing
 */
export function rivalsField(first, offered) {
  let chosen = first;
  const list = h("ul.rivals", { "aria-label": t("Rivals") });
  const picker = h("select", { "aria-label": t("Pick a rival") });
  const input = h("input", {
    "aria-label": t("A rival’s name"),
    placeholder: t("Name"),
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });

  /** @param {Person[]} people */
  const choose = (people) => {
    chosen = people;
    const free = offered.filter((person) => !isAmong(chosen, person));
    const option = (/** @type {Person} */ it) => h("option", { value: it.name }, shownName(it));
    fill(list, chosen.map(chip));
    fill(picker, h("option", { value: "" }, t("Pick a rival")), free.map(option));
    typing.hidden = chosen.length >= MOST_RIVALS;
    picker.hidden = typing.hidden || !free.length;
  };
  /** @param {Person} person */
  const chip = (person) => {
    const remove = () => choose(chosen.filter((other) => other !== person));
    const name = shownName(person);
    return h("li", h("bdi", name), iconButton("close", t("Remove {name}", { name }), remove));
  };
  /** @param {string} name */
  const add = (name) => {
    const person = offered.find((each) => each.name === name) ?? { name };
    input.value = "";
    if (name && !isAmong(chosen, person)) choose([...chosen, person]);
  };
  const addTyped = () => add(input.value.trim());
  const typing = h("div.joined", input, button(t("Add"), addTyped));

  picker.addEventListener("change", () => add(picker.value));
  input.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    // Enter adds the name. It would otherwise send a challenge whose terms are still to be chosen.
    if (event.key !== "Enter") return;
    event.preventDefault();
    addTyped();
  });
  choose(first);

  const read = () => {
    addTyped();
    if (!chosen.length) throw new InvalidInput(t("choose at least one rival"));
    return chosen.map(({ name }) => name);
  };
  return { element: h("div.field", h("span", t("Rivals")), list, picker, typing), read };
}

/** @param {Person} person */
export function isYou(person) {
  return isAmong([session], person);
}

/**
 * @param {Person[]} people
 * @param {Person} person whose name may have been typed in any case
 */
export function isAmong(people, { name }) {
  return people.some((other) => other.name.toLowerCase() === name.toLowerCase());
}
