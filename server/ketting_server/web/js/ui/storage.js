// What the browser remembers. Servers behind one proxy share an origin, so keys have the path.

const prefix = `ketting:${new URL(".", location.href).pathname}:`;
// Stands in while the browser refuses to store anything.
const unsaved = new Map();

export const storage = {
  get(key) {
    if (unsaved.has(key)) return unsaved.get(key);
    try {
      return JSON.parse(localStorage.getItem(prefix + key));
    } catch {
      return null;
    }
  },

  set(key, value) {
    try {
      localStorage.setItem(prefix + key, JSON.stringify(value));
    } catch {
      unsaved.set(key, value);
    }
  },
};
