// An identity as text, for taking it to another device or to the terminal.

/** A fragment never reaches a server or its logs. */
export function toFragment({ name, token }) {
  return `#name=${encodeURIComponent(name)}&token=${encodeURIComponent(token)}`;
}

/** The identity in a link or a fragment, if it has one. */
export function fromLink(link) {
  const fields = new URLSearchParams(link.trim().split("#")[1]);
  const [name, token] = [fields.get("name"), fields.get("token")];
  return name && token ? { name, token } : null;
}
