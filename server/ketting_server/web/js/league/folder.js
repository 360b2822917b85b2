// A folder or several files as one zip, without what tools have left in them.

import { t } from "../language/text.js";
import { InvalidInput } from "../ui/dialog.js";
import { listed } from "../ui/format.js";
import { Zip } from "../ui/zip.js";

/**
 * A file, or a folder that is only listed if it is needed.
 * @typedef {{ name: string, open: () => Promise<File | Item[]> }} Item
 * @typedef {{ path: string, file: File }} Found
 */

const CLUTTER =
  /^(\.(git|hg|svn|idea|vs|vscode|gradle|ipynb_checkpoints|DS_Store|\w+_cache|_.*)|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini)$/;
// An environment or a build folder is known by what is in it, as a source folder can have any name.
const MARKS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", ".rustc_info.json", "CMakeCache.txt"];
/** @type {Record<string, string>} */
const BUILT_BY = { "pom.xml": "target", "build.gradle": "build", "build.gradle.kts": "build" };
// These go only if the zip would be too large.
const SPARE =
  /(^|\/)\.(?!cargo\/)[^/]*\/|\.dSYM\/|\.(o|obj|gch|pch|pdb|ilk|exe|class|pyc|rlib|log|mp4|mov)$/i;
const MOST_NAMED = 3;
// A file that would have to shrink more is not even read.
const MOST_SHRINKING = 16;

/**
 * What was dropped. Call it during the event, after which a browser forgets that.
 * @param {DataTransfer} transfer
 * @returns {Item[]}
 */
export function dropped({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some((entry) => entry.isDirectory) ? entries.map(ofEntry) : picked([...files]);
}

/**
 * The files from a picker, in the folders that they came from.
 * @param {File[]} files
 * @returns {Item[]}
 */
export function picked(files, depth = 0) {
  const pathOf = (/** @type {File} */ file) => (file.webkitRelativePath || file.name).split("/");
  /** @type {Map<string, File[]>} */
  const byName = new Map(files.map((file) => [pathOf(file)[depth], []]));
  for (const file of files) byName.get(pathOf(file)[depth])?.push(file);
  return [...byName].map(([name, inside]) => ({
    name,
    open: async () => (pathOf(inside[0])[depth + 1] ? picked(inside, depth + 1) : inside[0]),
  }));
}

/**
 * The one file to hand in, and the paths that it leaves out.
 * @param {Item[]} items
 * @param {number} most bytes
 */
export async function asOneFile(items, most) {
  const given = items.length === 1 ? await items[0].open() : items;
  /** @type {string[]} */
  const leftOut = [];
  if (given instanceof File) {
    if (given.size <= most) return { file: given, leftOut };
    throw new InvalidInput(t("the file is larger than {n} MiB", { n: most / 2 ** 20 }));
  }
  const name = `${items.length === 1 ? items[0].name : "entry"}.zip`;
  const found = await gather(given, "", leftOut);
  if (!found.length) throw new InvalidInput(t("that folder has no files to hand in"));
  const whole = await zipped(found, most);
  if (whole) return { file: new File([whole], name), leftOut };

  const needed = found.filter(({ path }) => !SPARE.test(path));
  const spare = found.filter(({ path }) => SPARE.test(path));
  const zip = needed.length && spare.length && (await zipped(needed, most));
  if (!zip) throw tooLarge(needed.length ? needed : found, most);
  return { file: new File([zip], name), leftOut: [...leftOut, ...spare.map(({ path }) => path)] };
}

/** @param {string[]} paths */
export function someOf(paths) {
  const n = paths.length - MOST_NAMED;
  return listed([...paths.slice(0, MOST_NAMED), ...(n > 0 ? [t("{n} more", { n })] : [])]);
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Item}
 */
function ofEntry(entry) {
  const { name } = entry;
  const [file, folder] = /** @type {[FileSystemFileEntry, FileSystemDirectoryEntry]} */ ([
    entry,
    entry,
  ]);
  if (entry.isFile) return { name, open: () => new Promise(file.file.bind(file)) };
  const list = async () => {
    const reader = folder.createReader();
    const inside = [];
    for (;;) {
      const some = await new Promise(reader.readEntries.bind(reader)); // a hundred at a time
      if (!some.length) return inside.map(ofEntry);
      inside.push(...some);
    }
  };
  return { name, open: list };
}

/**
 * @param {Item[]} items of one folder
 * @param {string} prefix its path
 * @param {string[]} leftOut is added to
 * @returns {Promise<Found[]>}
 */
async function gather(items, prefix, leftOut) {
  const [found, made] = [/** @type {Found[]} */ ([]), await madeByTools(items)];
  for (const { name, open } of items.toSorted((one, other) => (one.name < other.name ? -1 : 1))) {
    const path = prefix + name;
    const content = CLUTTER.test(name) || made.includes(name) ? null : await open();
    if (content instanceof File) found.push({ path, file: content });
    else if (!content || isMarked(content)) leftOut.push(path);
    else found.push(...(await gather(content, `${path}/`, leftOut)));
  }
  return found;
}

/** @param {Item[]} inside */
function isMarked(inside) {
  const names = inside.map(({ name }) => name);
  return MARKS.some((mark) => names.includes(mark)) && !names.includes("CMakeLists.txt");
}

/**
 * The folders among these that a project's file has had made, and that its program does not need.
 * @param {Item[]} items
 */
async function madeByTools(items) {
  const made = items
    .filter(({ name }) => Object.hasOwn(BUILT_BY, name))
    .map(({ name }) => BUILT_BY[name]);
  const manifest = await items.find(({ name }) => name === "package.json")?.open();
  const hasOnlyTools =
    manifest instanceof File && !/"dependencies"\s*:\s*\{\s*"/.test(await manifest.text());
  return hasOnlyTools ? [...made, "node_modules"] : made;
}

/**
 * Null if it would be too large.
 * @param {Found[]} found
 * @param {number} most
 */
async function zipped(found, most) {
  const zip = new Zip();
  for (const { path, file } of found) {
    if (file.size > most * MOST_SHRINKING) return null;
    await zip.add(path.normalize(), file);
    if (zip.size > most) return null;
  }
  const whole = zip.finish();
  return whole.size > most ? null : whole;
}

/**
 * @param {Found[]} found
 * @param {number} most
 */
function tooLarge(found, most) {
  const largest = found.toSorted((one, other) => other.file.size - one.file.size);
  const files = listed(largest.slice(0, MOST_NAMED).map(({ path }) => path));
  const values = { n: most / 2 ** 20, files };
  return new InvalidInput(
    t("the zip would be larger than {n} MiB; the largest files are {files}", values),
  );
}
