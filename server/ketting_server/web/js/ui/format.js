// Numbers and settings, in words.

import { language, locale, t } from "../language/text.js";

export const GAMES = { chain: t("Chain reaction"), sums: t("Sum puzzle"), words: t("Word values") };

export const HOUSE_NAME = /^House (random|easy|medium|hard|max)(?=( \d+)?$)/;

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

/** A house bot's name in the reader's language, and any other name as it is. */
export function localName(name) {
  const level = HOUSE_NAME.exec(name)?.[1];
  if (!level) return name;
  return name.replace(HOUSE_NAME, t("House {level}", { level: LEVELS[level].toLowerCase() }));
}

/** A name for use inside a sentence, where a right-to-left one must not reorder the rest. */
export function isolated(name) {
  return /[\u0590-\u08ff\ufb1d-\ufefc]/.test(name) ? `\u2068${name}\u2069` : localName(name);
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
  if (ms && ms % 86_400_000 === 0) return t("{n} {n|day|days}", { n: ms / 86_400_000 });
  if (ms % 3_600_000 === 0) return t("{n} h", { n: ms / 3_600_000 });
  return ms % 60_000 === 0 ? t("{n} min", { n: ms / 60_000 }) : t("{n} s", { n: ms / 1000 });
}

/** Time left as a clock shows it: 0:07, 12:00, 1 h 30 min or 2 d 5 h. */
export function clockFace(ms) {
  const seconds = Math.ceil(ms / 1000);
  if (seconds <= 3600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const minutes = Math.ceil(seconds / 60);
  const hours = Math.floor(minutes / 60);
  return hours < 24
    ? t("{hours} h {minutes} min", { hours, minutes: minutes % 60 })
    : t("{days} d {hours} h", { days: Math.floor(hours / 24), hours: hours % 24 });
}

export function timeTaken(ms) {
  if (ms >= 60_000) return clockFace(ms);
  return ms < 1000 ? t("{n} ms", { n: ms }) : t("{n} s", { n: Math.round(ms / 100) / 10 });
}

function describeBank({ bank_ms, increment_ms }) {
  const bank = bank_ms ? duration(bank_ms) : t("{n} s", { n: 0 });
  const time = increment_ms ? `${bank} + ${duration(increment_ms)}` : bank;
  return (bank_ms || increment_ms) && t("bank {time}", { time });
}

/** A host's own tables have no level, whereas puzzles of their own words are made to one. */
export function describeSettings(game, settings, ownPuzzles = false) {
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
          level && !(ownPuzzles && game === "sums") && levelName(level),
          rounds &&
            round_ms &&
            t("{n} {n|round|rounds} of {time}", { n: rounds, time: duration(round_ms) }),
        ];
  return capitalised(parts.filter(Boolean).join(" · "));
}
