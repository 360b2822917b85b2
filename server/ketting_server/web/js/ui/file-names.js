// Other people's text, made safe for a file and for its name on any system.

// biome-ignore lint/suspicious/noControlCharactersInRegex: those are among what no name may have
const UNSAFE = /[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/gi;
// Persian and emoji need the joiners.
const UNPRINTABLE = /(?![ \t\n]|\u200c|\u200d)[\p{C}\p{Z}]/gu;
// Namesakes differ at the end.
const [START, END] = [40, 19];

/**
 * A text without what would steer the terminal of somebody who prints it.
 * @param {string} text
 */
export function printableLines(text) {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, "\ufffd");
}

/** @param {string} text */
export function printable(text) {
  return printableLines(text.replace(/[\t\r\n]/g, "\ufffd"));
}

/** @param {string} name */
export function safeName(name) {
  const chars = [...name];
  const isLong = chars.length > START + 1 + END;
  const short = isLong ? [...chars.slice(0, START), "…", ...chars.slice(-END)].join("") : name;
  return short.replace(UNSAFE, "_") || "_";
}

/**
 * Safe names that differ in more than case.
 * @param {string[]} names
 */
export function distinctNames(names) {
  const taken = new Set();
  const folded = (/** @type {string} */ name) => name.toLowerCase().toUpperCase();
  return names.map((name) => {
    let safe = safeName(name);
    while (taken.has(folded(safe))) safe += "_";
    taken.add(folded(safe));
    return safe;
  });
}
