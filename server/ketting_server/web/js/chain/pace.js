// How fast a cascade is shown: at ease when there is time, and never holding up the game.

const EASY_WAVE_MS = 260;
const QUICKEST_WAVE_MS = 32;
const LONGEST_CASCADE_MS = 2400;
const MOST_MOVES_BEHIND = 4;

/** Show every `stride`th wave for `ms`, when `behind` more moves wait. Null to show no more. */
export function pace(waves, behind, spentMs = 0) {
  // A slow device takes longer over a wave than it is given.
  if (behind > MOST_MOVES_BEHIND || spentMs > 2 * LONGEST_CASCADE_MS) return null;
  const hurry = 1 + behind / 2;
  const ms = Math.min(EASY_WAVE_MS, LONGEST_CASCADE_MS / waves) / hurry;
  const stride = Math.ceil(QUICKEST_WAVE_MS / ms);
  return { ms: ms * stride, stride };
}
