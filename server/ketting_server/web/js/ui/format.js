// Numbers and settings, in words.

export const GAMES = { chain: "Chain reaction", sums: "Sum puzzle", words: "Word values" };

export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of the server's messages, as a sentence. */
export function sentence(text) {
  return capitalised(text) + (/[.!?…]$/.test(text) ? "" : ".");
}

export function ordinal(place) {
  const rule = new Intl.PluralRules("en", { type: "ordinal" }).select(place);
  return place + ({ one: "st", two: "nd", few: "rd" }[rule] ?? "th");
}

export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** A name for use inside a sentence, where a right-to-left one must not reorder the rest. */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}

export function versus(names) {
  return names.map(isolated).join(names.length === 2 ? " vs " : ", ");
}

export function rounded(number) {
  return String(Number(number.toFixed(2)));
}

/** A number with a real minus sign. */
export function minus(number) {
  return rounded(number).replace("-", "−");
}

export function signed(number) {
  return number > 0 ? `+${rounded(number)}` : minus(number);
}

export function duration(ms) {
  if (ms % 3_600_000 === 0) return `${ms / 3_600_000} h`;
  return ms % 60_000 === 0 ? `${ms / 60_000} min` : `${ms / 1000} s`;
}

/** Time left as a clock shows it: 0:07, 12:00 or 1:30:00. */
export function clockFace(ms) {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export function describeSettings(game, settings) {
  const { map, width, height, move_ms, level, rounds, round_ms } = settings;
  const parts =
    game === "chain"
      ? [map, width && `${width}×${height}`, move_ms && `${duration(move_ms)} a move`]
      : [level, rounds && round_ms && `${count(rounds, "round")} of ${duration(round_ms)}`];
  return capitalised(parts.filter(Boolean).join(" · "));
}
