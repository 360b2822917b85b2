// A copy of your name and token that outlasts what Safari deletes: all that a script has stored.
//
// It is a cookie, which the server seals with a key from this browser's cache. Other ports of the
// host get the cookie too, but never the key. See identity_cookie.py.

/** @typedef {{ name: string, token: string }} Identity */

const COOKIE = `identity/cookie${location.protocol === "https:" ? "?secure" : ""}`;
const KEY = "identity/key";
const PATIENCE_MS = 3000;

/** Changes go one by one, so that the last one holds. */
let changes = Promise.resolve("");

/** @returns {Promise<{ identity: Identity, isSealed: boolean } | null>} */
export async function readCookie() {
  const fields = new URLSearchParams(await exchange({}));
  const [name, token] = [fields.get("name"), fields.get("token")];
  return name && token ? { identity: { name, token }, isSealed: !fields.has("unsealed") } : null;
}

/** @param {Identity} identity */
export async function writeCookie(identity) {
  const headers = { "Ketting-Identity": `${new URLSearchParams(identity)}` };
  changes = changes.then(() => exchange(headers));
  await changes;
}

/** Remove the cookie, and change the key: the next person's cookie gets one of its own. */
export async function removeCookie() {
  changes = changes
    .then(() => get(COOKIE, { headers: { "Ketting-Identity": "none" } }))
    .then(() => get(KEY, { cache: "reload" }));
  await changes;
}

/** @param {Record<string, string>} headers */
async function exchange(headers) {
  // The server makes a new key for each request, so only the cache can give the same one again.
  const key = await get(KEY, { cache: "force-cache" });
  return key && get(COOKIE, { headers: { ...headers, "Ketting-Key": key } });
}

/**
 * @param {string} address
 * @param {RequestInit} options
 */
async function get(address, options) {
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? (await response.text()).trim() : "";
  } catch {
    return ""; // it is only a copy, and the next visit tries again
  }
}
