// Greets the server on a connection of its own, so that a refusal replaces nothing.

import { socketAddress } from "../net/addresses.js";
import { Connection } from "../net/connection.js";

/**
 * What `work` resolves to. It starts again if the connection is lost.
 * @param {(send: (type: string, fields: object) => Promise<any>) => Promise<any>} work
 * @returns {Promise<any>}
 */
export function onTrial(work) {
  const trial = new Connection(socketAddress(location.href));
  return new Promise((resolve, reject) => {
    /** @param {{ code?: string }} error */
    const fail = (error) => (error.code === "unavailable" ? Promise.reject(error) : reject(error));
    trial.open((/** @type {Parameters<typeof work>[0]} */ send) => work(send).then(resolve, fail));
  }).finally(() => trial.close());
}
