// A student's folder in a league's export. Its texts are the terminal's, and so are in English.

import { connection } from "../app.js";
import { printableLines, safeName } from "../ui/file-names.js";
import { asLocalTime } from "../ui/moment-field.js";
import { Zip } from "../ui/zip.js";
import { handedIn } from "./versions.js";

/** @import { Student, Version } from "./types.js" */

const FATES = {
  good: "built",
  failed: "failed",
  waiting: "not built",
  skipped: "not built, as a later one was",
};

/**
 * @param {Zip} zip
 * @param {string} league
 * @param {Student} student
 */
export async function addStudent(zip, league, student) {
  const { folder, player: name, problem } = student;
  /** @type {(path: string, text: string) => Promise<void>} */
  const addText = (path, text) => zip.add(`${folder}/${path}`, printableLines(text));
  /** @type {(version?: number | null) => Promise<Version[]>} */
  const versions = async (version) =>
    (await connection.request("versions", { league, name, version })).versions;
  const logOf = async (/** @type {number | null} */ number) =>
    (await versions(number))[0]?.log ?? "";

  const log = name ? await logOf(student.version) : "";
  const verdict = problem ? `It takes no part: ${problem}` : "It is ready.";
  await addText("build.log", `${log.trimEnd()}\n\n${verdict}\n`.trimStart());
  if (!name) return;
  const all = await versions();
  await addText("versions.txt", history(student, all));
  for (const { version, entry, problem } of all) {
    if (problem) await addText(`versions/${version}.log`, await logOf(version));
    if (!entry) continue;
    const file = await handedIn(league, entry);
    await zip.add(`${folder}/versions/${version}/${safeName(file.name)}`, file);
    if (version === student.version) await zip.add(`${folder}/source.zip`, await asZip(file));
  }
}

/**
 * @param {Student} student
 * @param {Version[]} versions
 */
function history({ note, latest }, versions) {
  const dropped = (latest ?? 0) - versions.length;
  const rest = dropped ? [`Older versions that are no longer kept: ${dropped}.`] : [];
  return [note ?? "", "", ...versions.map(versionLine), ...rest, ""].join("\n");
}

/** @param {Version} version */
function versionLine({ version, file, submitted_at, late, status, problem, entry }) {
  const time = asLocalTime(submitted_at).replace("T", " ");
  const facts = [file, time, late && "late", !entry && "no longer kept", FATES[status]];
  const cause = problem ? `: ${problem}` : "";
  return `Version ${version}: ${facts.filter(Boolean).join(", ")}${cause}`;
}

/** @param {File} file */
async function asZip(file) {
  if (file.name.toLowerCase().endsWith(".zip")) return file;
  const zip = new Zip();
  await zip.add(safeName(file.name), file);
  return zip.finish();
}
