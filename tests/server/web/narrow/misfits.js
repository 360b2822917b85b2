// Adds `misfits(width)` and `wording()` to a page. Both look only at the dialog on top, if any.

(() => {
  /** A longer word may be broken: no column of a phone has room for every word. */
  const LONGEST_WORD = 16;
  /** Pixels. A name may be cut short, but not to less than this. */
  const SHORTEST_NAME = 36;
  const NAMES = /Vandenbroucke|Pieterscollege|^Pupil|^Computer|^Ordinateur/;
  const BOXES = "button, .button, .card, .slip, dialog, label, li, td, th";
  const SPOKEN = ["aria-label", "title", "placeholder", "alt"];

  /** @typedef {{ left: number, right: number }} Span */

  const front = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const shown = () =>
    [...front().querySelectorAll("*")].filter((element) =>
      element.checkVisibility({ visibilityProperty: true }),
    );
  /** @type {(element: Element | null) => Element[]} */
  const around = (element) => (element ? [element, ...around(element.parentElement)] : []);
  /** @type {(element: Element) => Text[]} */
  const textsOf = (element) =>
    [...element.childNodes]
      .filter((node) => node instanceof Text)
      .filter(({ data }) => data.trim());
  /** @type {(inner: Span, outer: Span) => boolean} */
  const sticksOut = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;

  /** @param {Text} text */
  function rangeOf(text, start = 0, end = text.length) {
    const range = new Range();
    range.setStart(text, start);
    range.setEnd(text, end);
    return range;
  }

  /**
   * What is only for a screen reader, or lies beyond the edge of a row that slides.
   * @param {Element} element
   */
  function isOutOfSight(element) {
    const styles = around(element).map((outer) => getComputedStyle(outer));
    const isHidden = styles.some(({ clipPath, opacity }) => clipPath !== "none" || opacity === "0");
    return isHidden || element.closest(".belt");
  }

  /**
   * How `box`, which is in `element`, fails to fit what is around it. A table may scroll.
   * @param {DOMRect} box
   * @param {Element} element
   * @param {number} width of the screen
   */
  function overflow(box, element, width) {
    const isName = element.matches("bdi") && NAMES.test(element.textContent ?? "");
    for (const outer of around(element)) {
      const { overflowX, overflowY, display } = getComputedStyle(outer);
      if (outer !== front() && /auto|scroll/.test(overflowX)) return false;
      if (/inline$|contents/.test(display)) continue;
      const edges = outer.getBoundingClientRect();
      if (overflowY === "hidden" && box.bottom > edges.bottom + 2 && !isName) return "cut off";
      if (!sticksOut(box, edges)) continue;
      if (overflowX !== "visible")
        return isName ? outer.clientWidth < SHORTEST_NAME && "no room for a name" : "cut off";
      // The mark of a provisional rating hangs in the margin.
      if (outer.matches(BOXES) && !element.matches(".provisional")) return "outside its box";
    }
    return sticksOut(box, { left: 0, right: width }) && "off the screen";
  }

  /** @param {Text} text */
  function hasBrokenWord(text) {
    if (text.data.includes("://") || text.parentElement?.closest("code, pre")) return false;
    return [...text.data.matchAll(/\p{L}+/gu)].some(({ 0: { length }, index }) => {
      const lines = rangeOf(text, index, index + length).getClientRects();
      return length <= LONGEST_WORD && new Set([...lines].map(({ top }) => top)).size > 1;
    });
  }

  /**
   * The choices or the placeholder for which a field is too small.
   * @param {Element} field
   */
  function tooLongFor(field) {
    const placeholder = field.getAttribute("placeholder") ?? "";
    if (field.matches("textarea"))
      return field.matches(":placeholder-shown") && field.scrollHeight > field.clientHeight + 1
        ? [placeholder]
        : [];
    const { fontWeight, fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
    const room = field.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(1, 1).getContext("2d")
    );
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const texts = [placeholder, ...[...field.querySelectorAll("option")].map(({ text }) => text)];
    return texts.filter((text) => !NAMES.test(text) && ruler.measureText(text).width > room + 1);
  }

  /**
   * @param {Element} element
   * @param {number} width
   * @returns {Generator<[fault: string | false, text: string | null]>}
   */
  function* checks(element, width) {
    for (const text of element.matches("textarea, option") ? [] : textsOf(element)) {
      yield [overflow(rangeOf(text).getBoundingClientRect(), element, width), text.data];
      yield [hasBrokenWord(text) && "a broken word", text.data];
    }
    if (!element.matches("button, .button, input, select, textarea")) return;
    const box = element.getBoundingClientRect();
    yield [overflow(box, element.parentElement ?? element, width), element.textContent];
    if (element.matches("[type=checkbox]")) yield [box.width < box.height - 1 && "squeezed", ""];
    if (element.matches("input, select, textarea"))
      for (const text of tooLongFor(element)) yield ["cut off", text];
  }

  /** @param {number} width */
  function misfits(width) {
    const found = [];
    for (const element of shown().filter((each) => !isOutOfSight(each)))
      for (const [fault, text] of checks(element, width))
        if (fault) found.push(`${fault}: <${element.localName}> “${text?.slice(0, 60)}”`);
    const scroller = front() === document.body ? document.documentElement : front();
    if (scroller.scrollWidth > Math.min(scroller.clientWidth, width))
      found.push(`scrolls sideways: ${scroller.scrollWidth} pixels`);
    return found;
  }

  /** All that a person reads or hears, but for code and what is marked as another language. */
  function wording() {
    const texts = shown()
      .filter((element) => !element.closest("code, pre, body [lang]"))
      .flatMap((element) => [
        ...textsOf(element).map(({ data }) => data),
        ...SPOKEN.map((name) => element.getAttribute(name) ?? ""),
        ...[...element.querySelectorAll(":scope > option:not([lang])")].map((it) => it.textContent),
      ]);
    return [...new Set([document.title, ...texts])];
  }

  Object.assign(window, { misfits, wording });
})();
