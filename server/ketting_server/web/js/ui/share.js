// Ways to take something out of the page: a link, a command or a file.

import { session } from "../app.js";
import { rich, t } from "../language/text.js";
import { isLoopback, publicAddress } from "../net/addresses.js";
import { button, h } from "./dom.js";

export function serverAddress() {
  return publicAddress(location.href, session.welcome.public_url);
}

/** Text with a button that copies it. A secret is `shown` as something else. */
export function copyBox(label, text, shown = text) {
  const input = h("input", { readonly: true, value: shown, onfocus: () => input.select() });
  const oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  const copy = button(t("Copy"), async () => {
    input.select();
    copy.textContent = (await copySelected(text)) ? t("Copied") : t("Selected");
    setTimeout(() => (copy.textContent = t("Copy")), 1500);
  });
  return h("div.copy-box", shown === text ? {} : { oncopy }, h("label.field", h("span", label), input), copy);
}

/** A link to this server for another device, with a warning if it can't work there. */
export function linkBox(label, tail) {
  const address = serverAddress();
  const warning = h(
    "p.warning",
    rich(
      "This link only works on this computer. To let others in, start the server with {host} and open the page at this computer’s network address, or give it a {url}.",
      { host: h("code", "--host 0.0.0.0"), url: h("code", "--public-url") },
    ),
  );
  return [copyBox(label, address + tail), isLoopback(address) && warning];
}

export function download(filename, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copySelected(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A plain-http page has no `navigator.clipboard`.
    return document.execCommand("copy");
  }
}
