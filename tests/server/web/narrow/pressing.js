// Adds `pressNext(skipped)` and `settled()` to a page, and makes it safe to press any button:
// a request that would change what a later screen shows is never sent.

(() => {
  const HARMLESS = [
    /^(hello|visit|operate|join_group|open_projector|make_projector_link)$/,
    /^(un)?(watch|follow)$/,
    /^(get|list|draw|league)/,
    /^(history|recent|leaderboard|versions|schedule|review|hint|rating_changes|(group_)?results)$/,
  ];
  // These confirm, send a form, play a move, use the clipboard, or sign out.
  const LEFT_ALONE = ".danger, form > footer > *, [role=grid] *, .copy-box *, #tools > .plain";
  // Some buttons are disabled for this long, against a double tap.
  const ARMING_MS = 900;

  const unanswered = new Set();
  const noteAnswer = (/** @type {MessageEvent} */ { data }) =>
    unanswered.delete(JSON.parse(data).id);
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (frame) {
    const { type, id } = JSON.parse(String(frame));
    if (!HARMLESS.some((kind) => kind.test(type))) return;
    this.addEventListener("message", noteAnswer);
    unanswered.add(id);
    send.call(this, frame);
  };

  const { setTimeout } = window;
  /** @type {(work: () => void, ms: number) => unknown} */
  const withoutArming = (work, ms) => setTimeout(work, ms === ARMING_MS ? 0 : ms);
  Object.assign(window, { setTimeout: withoutArming, print() {}, open() {} });
  Element.prototype.requestFullscreen = async () => {};
  HTMLInputElement.prototype.click = () => {}; // would ask for a file

  /** Resolves when the page has all its answers, also the computer's review. */
  async function settled() {
    for (let quietFrames = 0; quietFrames < 2; ) {
      await new Promise(requestAnimationFrame);
      const isBusy = unanswered.size || document.querySelector(".coach progress");
      quietFrames = isBusy ? 0 : quietFrames + 1;
    }
  }

  /**
   * A control's label, made the same for each row of a list.
   * @param {Element} control
   */
  function labelOf(control) {
    const label = control.ariaLabel ?? (control.closest("label") ?? control).textContent ?? "";
    return label.replace(/\S+ Vandenbroucke|Pupil \d|\d+/g, "…");
  }

  /**
   * Press the first control on top whose label is not skipped, and give that label.
   * @param {string[]} skipped
   */
  function pressNext(skipped) {
    const front = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const control = [...front.querySelectorAll("button, summary, [type=radio]")].find(
      (each) =>
        each.checkVisibility() &&
        !each.matches(`:disabled, ${LEFT_ALONE}`) &&
        !skipped.includes(labelOf(each)),
    );
    if (!control) return null;
    const label = labelOf(control);
    HTMLElement.prototype.click.call(control);
    return label;
  }

  Object.assign(window, { pressNext, settled });
})();
