// Every kind of puzzle, behind one interface:
//
//   title
//   question(puzzle)           what to do, in a sentence or two
//   describeMiss(miss)         a miss above 0, in a few words
//   editor(puzzle, start, submit, remember)   an element that begins with the answer `start`.
//       `submit(answer, miss)` has the miss where it is known; `remember(answer)` follows each move
//   solution(puzzle, answer)   an element
//   attempt(puzzle, answer)    the same for an answer that misses, if that looks different
//   untouchedMiss(puzzle)      if the puzzle as it is given is an answer too
//   draftOf(puzzle, { typed, arranged })   if an answer waits for a button: the one on screen, or null

import { t } from "../language/text.js";
import { letters } from "./letters.js";
import { sort } from "./sort.js";
import { sorted } from "./sorted.js";
import { sums } from "./sums.js";
import { values } from "./values.js";

export const KINDS = { sums, values, sorted, sort, letters };

export function describeMiss(puzzle, miss) {
  return miss === 0 ? t("solved") : KINDS[puzzle.kind].describeMiss(miss);
}
