// What a player has typed, arranged and handed in during a round, kept through a reload.

import { session } from "../app.js";
import { storage } from "../ui/storage.js";

/** @typedef {{ round: string, arranged?: unknown, typed?: string[], unsent?: unknown[] }} Kept */

const KEPT_ROUNDS = 5;

export class Draft {
  #room;
  #number;

  /**
   * @param {string} room
   * @param {number} number
   */
  constructor(room, number) {
    this.#room = room;
    this.#number = number;
  }

  /** The rows or the words as they were last moved, in the form of an answer. */
  get arranged() {
    return this.#read()?.arranged;
  }

  /** What is in the editor's boxes; undefined as long as the player has touched nothing. */
  get typed() {
    return this.#read()?.typed;
  }

  /** The answers that were handed in, and that the server has not judged yet. */
  get unsent() {
    return this.#read()?.unsent ?? [];
  }

  /** @param {unknown} answer */
  addUnsent(answer) {
    this.#write({ unsent: [...this.#unsentBut(answer), answer] });
  }

  /** @param {unknown} answer */
  dropUnsent(answer) {
    this.#write({ unsent: this.#unsentBut(answer) });
  }

  /**
   * Type into an editor's boxes what was there before.
   * @param {HTMLElement} editor
   */
  restore(editor) {
    const typed = this.typed ?? [];
    const boxes = [...editor.querySelectorAll("input")].slice(0, typed.length);
    for (const [index, box] of boxes.entries()) box.value = typed[index];
    for (const box of boxes) box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /**
   * @param {HTMLElement} editor
   * @param {unknown} arranged
   */
  save(editor, arranged = this.arranged) {
    const typed = [...editor.querySelectorAll("input")].map((box) => box.value);
    this.#write({ arranged, typed });
  }

  /** @param {unknown} answer */
  #unsentBut(answer) {
    return this.unsent.filter((other) => JSON.stringify(other) !== JSON.stringify(answer));
  }

  /** @param {Partial<Kept>} changes */
  #write(changes) {
    const kept = { ...this.#read(), ...changes, round: this.#round };
    const others = allDrafts().filter(({ round }) => round !== this.#round);
    storage.set("drafts", [kept, ...others].slice(0, KEPT_ROUNDS));
  }

  /** With the name, since the next pupil may use the same computer. */
  get #round() {
    return `${this.#room} ${this.#number} ${session.name}`;
  }

  #read() {
    return allDrafts().find(({ round }) => round === this.#round);
  }
}

/** @returns {Kept[]} */
function allDrafts() {
  return storage.get("drafts") ?? [];
}
