// Files as a zip. The same files give the same bytes.

import { t } from "../language/text.js";
import { InvalidInput } from "./dialog.js";

const FILE = 0x04034b50;
const LISTING = 0x02014b50;
const END = 0x06054b50;
const LARGE_END = 0x06064b50;
const LARGE_END_PLACE = 0x07064b50;
const VERSION = 20;
const LARGE_VERSION = 45;
const NAME_IN_UTF8 = 0x800;
const DEFLATED = 8;
const FIRST_DAY = 0x21; // 1 January 1980
const MOST_FILES = 0xffff; // without the large end
const MOST_BYTES = 0xffffffff;

const CRC_OF_BYTE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

export class Zip {
  /** @type {BlobPart[]} */
  #files = [];
  /** @type {Blob[]} */
  #listings = [];
  #size = 0;

  /** The bytes so far. */
  get size() {
    return this.#size;
  }

  /**
   * @param {string} path with forward slashes
   * @param {BlobPart} content
   */
  async add(path, content) {
    const plain = new Blob([content]);
    const crc = crcOf(new Uint8Array(await plain.arrayBuffer()));
    const stream = plain.stream().pipeThrough(new CompressionStream("deflate-raw"));
    const packed = await new Response(stream).blob();
    const name = new TextEncoder().encode(path);
    const facts = [
      numbers(2, VERSION, NAME_IN_UTF8, DEFLATED, 0, FIRST_DAY),
      numbers(4, crc, packed.size, plain.size),
      numbers(2, name.length, 0),
    ];
    const file = new Blob([numbers(4, FILE), ...facts, name, packed]);
    const place = [numbers(2, 0, 0, 0), numbers(4, 0, this.#size)];
    this.#listings.push(
      new Blob([numbers(4, LISTING), numbers(2, VERSION), ...facts, ...place, name]),
    );
    this.#files.push(file);
    this.#size += file.size;
    if (this.#size >= MOST_BYTES) {
      throw new InvalidInput(t("the file is larger than {n} MiB", { n: 4096 }));
    }
  }

  finish() {
    const [listing, count] = [new Blob(this.#listings), this.#listings.length];
    const largeEnd = [
      ...[numbers(4, LARGE_END), numbers(8, 44), numbers(2, LARGE_VERSION, LARGE_VERSION)],
      numbers(8, 0, count, count, listing.size, this.#size),
      ...[numbers(4, LARGE_END_PLACE, 0), numbers(8, this.#size + listing.size), numbers(4, 1)],
    ];
    const few = Math.min(count, MOST_FILES);
    const end = [numbers(4, END, 0), numbers(2, few, few), numbers(4, listing.size, this.#size)];
    const parts = [listing, ...(count < MOST_FILES ? [] : largeEnd), ...end, numbers(2, 0)];
    return new Blob([...this.#files, ...parts], { type: "application/zip" });
  }
}

/**
 * Numbers of `width` bytes each, the lowest byte first.
 * @param {number} width
 * @param {number[]} values
 */
function numbers(width, ...values) {
  const bytes = values.map((value) => Array.from({ length: width }, (_, at) => value / 256 ** at));
  return Uint8Array.from(bytes.flat());
}

/** @param {Uint8Array} bytes */
function crcOf(bytes) {
  let crc = -1;
  for (const byte of bytes) crc = CRC_OF_BYTE[(crc ^ byte) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}
