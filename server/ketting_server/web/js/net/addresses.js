// Every address derives from the page's own, so a proxy's prefix and TLS carry over.

export function socketAddress(page) {
  return new URL("ws", page).href.replace(/^http/, "ws");
}

/** The address at which others reach the page, ending in a slash. */
export function publicAddress(page, publicUrl) {
  return publicUrl ? publicUrl.replace(/\/*$/, "/") : new URL(".", page).href;
}

export function isLoopback(address) {
  const loopback = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
  return loopback.test(new URL(address).hostname);
}
