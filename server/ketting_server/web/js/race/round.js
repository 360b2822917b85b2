// The running round: its puzzle, your attempts and their verdicts.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { armSoon } from "../ui/arming.js";
import { h } from "../ui/dom.js";
import { Draft } from "./draft.js";
import { draftSender } from "./draft-sender.js";
import { describeMiss, KINDS } from "./kinds.js";
import { isClass } from "./progress.js";

// The server works an error out in another way, so the last digits can differ.
const TIE = 1e-9;

export class Round {
  #room;
  #puzzle;
  #controls;
  #draft;
  #sendDraft = null;
  #note = h("p.muted.small", t("What you have when the round ends counts, also if you don’t check it."));
  #verdict = h("p.verdict", { role: "status" });
  #lastMiss = null;
  #bestOffered = Infinity;
  #sent = new Set();

  constructor(room) {
    const { state, best } = room.now;
    const kind = KINDS[state.puzzle.kind];
    const draft = new Draft(room.id, state.round);
    this.number = state.round;
    this.#room = room;
    this.#puzzle = state.puzzle;
    const submit = (answer, miss) => this.#submit(answer, miss);
    this.#draft = draft;
    if (kind.draftOf && isClass(room))
      this.#sendDraft = draftSender(room, this.number, () => kind.draftOf(this.#puzzle, draft));
    const remember = (arranged) => {
      draft.save(editor, arranged);
      this.#sendDraft?.();
    };
    const editor = kind.editor(state.puzzle, draft.arranged ?? best, submit, remember);
    this.#controls = h("fieldset", editor);
    const question = h("p.question", kind.question(state.puzzle));
    this.element = h("section.card.puzzle", question, this.#controls, this.#verdict, this.#note);
    // A form needs no such care: it sends nothing until it is filled in.
    armSoon(editor.querySelectorAll("button.primary[type=button]"));
    draft.restore(editor);
    editor.addEventListener("input", () => remember());
    this.catchUp();
  }

  /** Send what the server may lack, after a reload or a lost connection. */
  catchUp() {
    if (!this.#room.isPlaying) return;
    for (const answer of this.#draft.unsent) this.#send(answer);
    this.#repeatDraft();
  }

  #repeatDraft() {
    if (this.#draft.typed) this.#sendDraft?.();
  }

  /** Bring the puzzle into view and under the keyboard, unless you are busy elsewhere. */
  present() {
    if (!document.activeElement.matches("body, main")) return;
    scrollTo(0, 0);
    // A phone's keyboard would cover the puzzle.
    if (!matchMedia("(pointer: fine)").matches) return;
    this.element.querySelector("input, [role=slider]")?.focus({ preventScroll: true });
  }

  update() {
    const { state, seat, attempts_left: attempts } = this.#room.now;
    const miss = state.misses[seat - 1] ?? this.#lastMiss;
    this.#controls.disabled = !this.#room.isPlaying || miss === 0 || attempts === 0;
    this.#note.hidden = !this.#sendDraft || this.#controls.disabled;
    this.#verdict.classList.toggle("good", miss === 0);
    this.#verdict.textContent = this.#verdictOn(miss, attempts);
    if (miss == null && this.#room.isPlaying) this.#offerUntouched();
    if (state.misses[seat - 1] == null && this.#room.isPlaying) this.#askMiss();
  }

  /** A snapshot hides even your own miss. Repeating the answer tells it, and costs no attempt. */
  #askMiss() {
    const { best } = this.#room.now;
    if (best != null && !this.#sent.has(JSON.stringify(best))) this.#send(best);
  }

  /** A table that is left alone is handed in once that matters: when no worse than a rival's. */
  #offerUntouched() {
    const miss = KINDS[this.#puzzle.kind].untouchedMiss?.(this.#puzzle);
    if (miss === undefined || this.#bestOffered < Infinity) return;
    const { state, settings } = this.#room.now;
    const beats = settings.scoring !== "solved" && state.misses.some((other) => other > miss - TIE);
    if (miss === 0 || beats) this.#submit([], miss);
  }

  #verdictOn(miss, attempts) {
    if (!this.#room.isPlaying) return t("You are watching.");
    if (miss === 0) return t("Solved! Waiting for the others.");
    if (!connection.isReady && this.#draft.unsent.length)
      return t("Your answer is sent once you are connected.");
    const shortfall = miss == null ? "" : describeMiss(this.#puzzle, miss);
    if (attempts == null) {
      return shortfall
        ? t("Your best so far: {shortfall}.", { shortfall })
        : t("No need to submit: your best try counts.");
    }
    const left = attempts
      ? t("{n} {n|attempt|attempts} left.", { n: attempts })
      : t("Waiting for the others.");
    return shortfall ? `${t("Not quite: {shortfall}.", { shortfall })} ${left}` : left;
  }

  /** An editor that knows the miss offers every answer; only improvements are sent. */
  #submit(answer, miss) {
    if (miss === undefined) return this.#send(answer);
    if (miss >= this.#bestOffered) return;
    this.#bestOffered = miss;
    this.#send(answer);
  }

  async #send(answer) {
    this.#sent.add(JSON.stringify(answer));
    this.#draft.addUnsent(answer);
    if (!connection.isReady) this.update();
    try {
      const judged = await this.#room.request("answer", { round: this.number, answer });
      this.#draft.dropUnsent(answer);
      // An answer takes the place of the draft, which may be newer.
      this.#repeatDraft();
      this.#lastMiss = this.#lastMiss === 0 ? 0 : judged.miss;
      this.update();
    } catch (error) {
      this.#bestOffered = Infinity;
      // A player who is out may be let back in.
      if (!error.isPassing && error.code !== "not_playing") this.#draft.dropUnsent(answer);
      if (error.code !== "stale_round" && error.code !== "not_playing") throw error;
    }
  }
}
