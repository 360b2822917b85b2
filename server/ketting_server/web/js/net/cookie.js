// A copy of your name and token in a cookie that the server sets.
//
// Safari deletes all that a script has stored after seven days of use without a visit, cookies
// included. It leaves those of a server alone.

/** @typedef {{ name: string, token: string }} Identity */

const ADDRESS = `identity/cookie${location.protocol === "https:" ? "?secure" : ""}`;
const PATIENCE_MS = 3000;

/** @returns {Promise<Identity | null>} */
export async function readCookie() {
  const fields = new URLSearchParams((await exchange({})).trim());
  const [name, token] = [fields.get("name"), fields.get("token")];
  return name && token ? { name, token } : null;
}

/** @param {Identity | null} identity */
export async function writeCookie(identity) {
  await exchange({ "Ketting-Identity": identity ? `${new URLSearchParams(identity)}` : "none" });
}

/** @param {Record<string, string>} headers */
async function exchange(headers) {
  try {
    const response = await fetch(ADDRESS, { headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    return response.ok ? await response.text() : "";
  } catch {
    return ""; // it is only a copy, and the next visit tries again
  }
}
