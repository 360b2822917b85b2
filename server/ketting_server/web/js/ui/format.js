// Numbers and settings, in words.

import { language, locale, t } from "../language/text.js";

export const GAMES = { chain: t("Chain reaction"), sums: t("Sum puzzle"), words: t("Word values") };

const LEVELS = {
  random: t("Random"),
  easy: t("Easy"),
  medium: t("Medium"),
  hard: t("Hard"),
  max: t("Max"),
  bot: t("Bot"),
};
const MAPS = {
  pillars: t("Pillars"),
  ring: t("Ring"),
  cross: t("Cross"),
  rooms: t("Rooms"),
  diamond: t("Diamond"),
  bridges: t("Bridges"),
  maze: t("Maze"),
};
const DECIMALS = new Intl.NumberFormat(locale, {
  maximumFractionDigits: 2,
  useGrouping: false,
  signDisplay: "negative",
});

/** The level of a puzzle or a house bot. */
export function levelName(level) {
  return LEVELS[level] ?? capitalised(level);
}

export function mapName(map) {
  return MAPS[map] ?? capitalised(map);
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of the server's messages, as a sentence. */
export function sentence(text) {
  return capitalised(text) + (/[.!?…]$/.test(text) ? "" : ".");
}

export function ordinal(place) {
  const rule = new Intl.PluralRules(locale, { type: "ordinal" }).select(place);
  const n = { n: place };
  return { one: t("{n}st", n), two: t("{n}nd", n), few: t("{n}rd", n) }[rule] ?? t("{n}th", n);
}

export function listed(items) {
  return new Intl.ListFormat(language === "en" ? "en-GB" : locale).format(items);
}

/** A name for use inside a sentence, where a right-to-left one must not reorder the rest. */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : name;
}

export function versus(names) {
  return names.map(isolated).join(names.length === 2 ? ` ${t("vs")} ` : ", ");
}

export function rounded(number) {
  return DECIMALS.format(number);
}

/** A number with a real minus sign. */
export function minus(number) {
  return rounded(number).replace("-", "−");
}

export function signed(number) {
  return number > 0 ? `+${rounded(number)}` : minus(number);
}

export function duration(ms) {
  if (ms % 3_600_000 === 0) return t("{n} h", { n: ms / 3_600_000 });
  return ms % 60_000 === 0 ? t("{n} min", { n: ms / 60_000 }) : t("{n} s", { n: ms / 1000 });
}

/** Time left as a clock shows it: 0:07, 12:00 or 1:30:00. */
export function clockFace(ms) {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export function timeTaken(ms) {
  return ms < 1000 ? t("{n} ms", { n: ms }) : t("{n} s", { n: Math.round(ms / 100) / 10 });
}

function describeBank({ bank_ms, increment_ms }) {
  const bank = bank_ms ? duration(bank_ms) : t("{n} s", { n: 0 });
  const time = increment_ms ? `${bank} + ${duration(increment_ms)}` : bank;
  return (bank_ms || increment_ms) && t("bank {time}", { time });
}

export function describeSettings(game, settings) {
  const { map, width, height, move_ms, level, rounds, round_ms } = settings;
  const parts =
    game === "chain"
      ? [
          map && mapName(map),
          width && `${width}×${height}`,
          move_ms && t("{time} a move", { time: duration(move_ms) }),
          describeBank(settings),
        ]
      : [
          level && levelName(level),
          rounds &&
            round_ms &&
            t("{n} {n|round|rounds} of {time}", { n: rounds, time: duration(round_ms) }),
        ];
  return capitalised(parts.filter(Boolean).join(" · "));
}
