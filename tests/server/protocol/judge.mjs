// Judges an AsyncAPI document, or messages by its schemas. Both come on standard input.

import { json } from "node:stream/consumers";

/**
 * What the AsyncAPI parser objects to, and the operations that it found.
 * @param {object} document
 */
async function parse(document) {
  const { Parser } = await import("@asyncapi/parser");
  const parsed = await new Parser().parse(JSON.stringify(document));
  return {
    // From 0, the severities are error, warning, information and hint.
    faults: parsed.diagnostics
      .filter(({ severity }) => severity <= 1)
      .map(({ path, message }) => `${path.join("/")}: ${message}`),
    operations: parsed.document?.operations().map((operation) => operation.id()),
  };
}

/**
 * For each value, why it doesn't fit the schema at that reference; null if it does.
 * @param {{components: object}} document
 * @param {[string, unknown][]} cases
 */
async function validate({ components }, cases) {
  const { Ajv } = await import("ajv");
  const ajv = new Ajv({ keywords: ["components", "x-extensible-enum"], strictTypes: false });
  ajv.addSchema({ components }, "document");
  return cases.map(([ref, value]) =>
    ajv.validate(`document${ref}`, value) ? null : ajv.errorsText(),
  );
}

const { document, cases } = /** @type {any} */ (await json(process.stdin));
console.log(JSON.stringify(await (cases ? validate(document, cases) : parse(document))));
