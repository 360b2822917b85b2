/** Random hexadecimal text. `crypto.randomUUID` is missing on a plain-http page. */
export function randomHex(bytes) {
  const digits = (byte) => byte.toString(16).padStart(2, "0");
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), digits).join("");
}
