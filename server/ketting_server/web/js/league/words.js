// A league in words.

import { locale, t } from "../language/text.js";
import { h } from "../ui/dom.js";
import { rounded } from "../ui/format.js";

/** @import { League, Outcome } from "./types.js" */

/** @param {{ title: string }} league */
export function titleOf({ title }) {
  return title || t("League");
}

/** @param {number} ms */
export function moment(ms) {
  return new Date(ms).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * Only the server says whether the deadline has passed: this computer's clock may be wrong.
 * @param {Pick<League, "status" | "deadline"> & Partial<League>} league
 */
export function stageOf({ status, deadline, hand_in }) {
  if (status === "over") return t("Final standings");
  if (status === "closed") return t("The hand-in is closed");
  if (status === "final") return t("The final is on");
  if (!deadline) return t("The hand-in is open");
  const time = moment(deadline);
  if (hand_in?.late) return t("Late entries only, since {time}", { time });
  if (hand_in?.open) return t("Hand in until {time}", { time });
  const hasPassed = ["deadline_passed", "late_while_waiting"].includes(hand_in?.reason ?? "");
  return hasPassed ? t("The hand-in closed on {time}", { time }) : t("Deadline: {time}", { time });
}

/** @param {{ rating: number | null, margin: number | null }} rated */
export function ratingOf({ rating, margin }) {
  return rating !== null && [rounded(rating), h("small.muted", `\u00a0±${margin}`)];
}

/** @param {Omit<Outcome, "place">} outcome */
export function faultsOf({ crashes, timeouts, illegal }) {
  const faults = [
    crashes && t("{n} {n|crash|crashes}", { n: crashes }),
    timeouts && t("{n} {n|timeout|timeouts}", { n: timeouts }),
    illegal && t("{n} illegal {n|move|moves}", { n: illegal }),
  ];
  return faults.filter(Boolean).join(", ");
}

/**
 * What a program or a compiler printed.
 * @param {string | null} text
 */
export function logOf(text) {
  return text ? h("pre.log", { tabindex: 0 }, text) : h("p.muted", t("Nothing was printed."));
}
