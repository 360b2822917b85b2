// Names that are too long for their column get smaller type, so that none is cut short.

/**
 * Fits the names in a container now and whenever its size changes. Returns a way to do so again.
 * @param {HTMLElement} container
 */
export function fitNames(container) {
  const fit = () => {
    const names = [...container.querySelectorAll("bdi")];
    // Each in a pass of its own, or every name would cause a new layout.
    for (const name of names) name.style.fontSize = "";
    const shares = names.map((name) => name.clientWidth / name.scrollWidth);
    for (const [index, name] of names.entries()) {
      if (shares[index] < 1) name.style.fontSize = `${0.97 * shares[index]}em`;
    }
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(container);
  return fit;
}
