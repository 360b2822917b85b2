// Sends the server a file or a text, in pieces that each fit in a frame.

import { connection } from "../app.js";
import { t } from "../language/text.js";
import { InvalidInput } from "../ui/dialog.js";

const PIECE_BYTES = 45_000;
const MOST_MIB = 4;

/**
 * @param {"read_puzzles" | "read_roster"} type
 * @param {Blob} file
 * @param {object} fields
 * @returns {Promise<any>} the reply to the last piece
 */
export async function upload(type, file, fields = {}) {
  if (file.size > MOST_MIB * 2 ** 20) {
    throw new InvalidInput(t("the file is larger than {n} MiB", { n: MOST_MIB }));
  }
  return sendInPieces(type, file, fields);
}

/**
 * @param {string} type
 * @param {Blob} file
 * @param {object} fields
 * @returns {Promise<any>} the reply to the last piece
 */
export async function sendInPieces(type, file, fields) {
  const bytes = new Uint8Array(await file.arrayBuffer().catch(unreadable));
  for (let offset = 0; ; offset += PIECE_BYTES) {
    const piece = bytes.subarray(offset, offset + PIECE_BYTES);
    const data = btoa(Array.from(piece, (byte) => String.fromCharCode(byte)).join(""));
    const more = offset + PIECE_BYTES < bytes.length;
    const reply = await connection.request(type, { ...fields, data, offset, more });
    if (!more) return reply;
  }
}

/** @returns {never} */
function unreadable() {
  throw new InvalidInput(t("the file has changed or is gone; pick it again"));
}
