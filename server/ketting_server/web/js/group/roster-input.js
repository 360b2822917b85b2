// The part of a form that takes a school's file or a pasted list, with a preview of who was read.

import { t } from "../language/text.js";
import { Refusal } from "../net/connection.js";
import { upload } from "../net/upload.js";
import { InvalidInput } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { sentence } from "../ui/format.js";
import { pasteOrPick } from "../ui/paste-or-pick.js";
import { table } from "../ui/table.js";
import { columnPicker } from "./columns.js";

/** @import { Line } from "./types.js" */

const FILE_TYPES = ".csv,.tsv,.txt,.xlsx,.ods,text/*";

export class RosterInput {
  /** @type {Blob | null} */
  #source = null;
  /** @type {ReturnType<typeof columnPicker> | null} */
  #columns = null;
  /** @type {Line[] | null} What the preview shows, unless that is out of date. */
  #lines = null;
  #changes = 0;
  /** @type {Promise<unknown>} */
  #reading = Promise.resolve();
  #timer = 0;
  #parts = { columns: h("div"), count: h("p", { role: "status" }), people: h("div") };
  #options;

  /**
   * @param {string} label
   * @param {string} placeholder
   * @param {object} options
   * @param {boolean} [options.withIds] whether student numbers are of any use
   * @param {(line: Line) => string | false} [options.remark] said beside a name
   */
  constructor(label, placeholder, options = {}) {
    this.#options = { withIds: true, remark: () => false, ...options };
    const look = { label, placeholder, rows: 3, pick: t("Pick a class list…"), accept: FILE_TYPES };
    const source = pasteOrPick(look, (given, waitMs) => this.#take(given, waitMs));
    this.element = h("div.roster", source, Object.values(this.#parts));
  }

  /**
   * Who was read: nobody if nothing was given. Rejects with what is wrong.
   * @returns {Promise<Line[]>}
   */
  read() {
    // A connection carries one file at a time.
    const reading = this.#reading.catch(() => {}).then(() => this.#catchUp());
    this.#reading = reading;
    return reading;
  }

  /**
   * @param {Blob | null} source
   * @param {number} delay
   */
  #take(source, delay) {
    this.#source = source;
    this.#columns = null;
    this.#outdate(delay);
  }

  /** @param {number} delay */
  #outdate(delay) {
    this.#lines = null;
    this.#changes++;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.read().catch((error) => this.#explain(error)), delay);
  }

  async #catchUp() {
    while (this.#source && !this.#lines) {
      const changes = this.#changes;
      const reply = await upload("read_roster", this.#source, this.#columns?.read());
      if (changes === this.#changes) this.#show(reply);
    }
    if (!this.#source) for (const part of Object.values(this.#parts)) fill(part);
    if (this.#lines?.length === 0) {
      throw new InvalidInput(t("no names were found; check the list, or pick its columns"));
    }
    return this.#lines ?? [];
  }

  /** @param {import("./columns.js").Reading} reply */
  #show(reply) {
    const { withIds, remark } = this.#options;
    const lines = reply.names.map((name, index) => ({ name, id: reply.ids?.[index] }));
    this.#lines = lines;
    if (!this.#columns) {
      this.#columns = columnPicker(reply, withIds, () => this.#outdate(0));
      fill(this.#parts.columns, this.#columns.element);
    }
    /** @param {Line} line */
    const named = (line) => [
      h("bdi", line.name),
      remark(line) && [" ", h("span.tag", remark(line))],
    ];
    const columns = [{ title: t("Name"), cell: named }];
    if (withIds && lines.some(({ id }) => id)) {
      columns.push({ title: t("Student number"), cell: ({ id }) => [id] });
    }
    const label = t("{n} {n|name|names} read", { n: lines.length });
    fill(this.#parts.count, h("strong", label));
    fill(this.#parts.people, h("div.preview", { tabindex: 0 }, table(label, columns, lines)));
  }

  /** @param {unknown} error */
  #explain(error) {
    if (!(error instanceof Refusal || error instanceof InvalidInput)) throw error;
    fill(this.#parts.count, h("span.problem", sentence(error.message)));
    fill(this.#parts.people);
    if (!this.#columns) fill(this.#parts.columns);
  }
}
