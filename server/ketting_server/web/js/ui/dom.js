// Builds elements. A string always becomes text, never markup.

const ICONS = {
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  arrow: "M4 12h15M13 6l6 6-6 6",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  close: "M6 6l12 12M18 6L6 18",
  grip: "M5 8h14M5 12h14M5 16h14",
  theme: "M12 3a9 9 0 100 18 9 9 0 000-18v18M12 8h8M12 12h9M12 16h8",
  friends: "M9 4a4 4 0 100 8 4 4 0 000-8M2 21a7 6 0 0114 0M16 4a4 4 0 010 8M19 16a6 6 0 013 5",
  swords: "M4 4l13 13M20 4L7 17M14 20l6-6M10 20l-6-6M17 17l3 3M7 17l-3 3",
  search: "M11 4a7 7 0 100 14 7 7 0 000-14M16 16l5 5",
  trophy: "M7 4h10v6a5 5 0 01-10 0zM7 6H3c0 4 2 6 4 6M17 6h4c0 4-2 6-4 6M12 15v5M8 20h8",
  board: "M3 4h18v12H3zM8 21l2-5M16 21l-2-5M7 8h6M7 12h10",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  chain: "M12 3a4 4 0 100 8 4 4 0 000-8M7 13a4 4 0 100 8 4 4 0 000-8M17 13a4 4 0 100 8 4 4 0 000-8",
  sums: "M18 7V4H6l7 8-7 8h12v-3",
  words: "M5 20l7-16 7 16M8 14h8",
};

/**
 * `h("a.button", { href }, "Home")` is an element with classes, attributes and children.
 *
 * Among the attributes, `onclick` and the like are listeners, `class` switches classes, and
 * `style` sets CSS properties. Children may be nested lists, and false or null for none.
 */
export function h(selector, ...content) {
  return build((tag) => document.createElement(tag), selector, content);
}

export function svg(selector, ...content) {
  const create = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(create, selector, content);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
}

/** A function that shows data in `element`. The same data again leaves focus and clicks alone. */
export function live(element, render) {
  let shown;
  return (data) => {
    const key = JSON.stringify([data]);
    if (key !== shown) fill(element, render(data));
    shown = key;
  };
}

/** A listener that ignores repeats until its work is done, so a double click counts once. */
export function singly(work) {
  let busy = false;
  return async (event) => {
    if (busy) return;
    busy = true;
    const currentTarget = event?.currentTarget ?? {}; // a timer has no event
    currentTarget.ariaBusy = "true";
    try {
      await work(event);
    } finally {
      busy = false;
      currentTarget.ariaBusy = null;
    }
  };
}

export function button(label, work, classes = "") {
  return h(`button${classes}`, { type: "button", onclick: singly(work) }, label);
}

export function icon(name) {
  const path = svg("path", { d: ICONS[name] });
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
}

export function iconButton(name, label, onclick) {
  const attributes = { type: "button", title: label, "aria-label": label, onclick };
  return h("button.plain.square", attributes, icon(name));
}

/** Follow a drag that began with a `pointerdown`, wherever the pointer goes. */
export function trackPointer({ pointerId }, onMove, onEnd = () => {}) {
  const controller = new AbortController();
  const listen = (type, listener) => {
    const ours = (event) => event.pointerId === pointerId && listener(event);
    addEventListener(type, ours, { signal: controller.signal });
  };
  const end = () => {
    controller.abort();
    onEnd();
  };
  listen("pointermove", onMove);
  listen("pointerup", end);
  listen("pointercancel", end);
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

function build(create, selector, content) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) assign(element, name, value);
  fill(element, content);
  return element;
}

function assign(element, name, value) {
  if (value == null || value === false) return;
  if (name.startsWith("on")) {
    element.addEventListener(name.slice(2), value);
  } else if (name === "class") {
    for (const [key, on] of Object.entries(value)) element.classList.toggle(key, Boolean(on));
  } else if (name === "style") {
    for (const [key, setting] of Object.entries(value)) element.style.setProperty(key, setting);
  } else {
    element.setAttribute(name, value === true ? "" : value);
  }
}
