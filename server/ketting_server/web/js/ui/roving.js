// Makes a grid one tab stop, with the arrow keys to move inside it.

export function roveFocus(grid, cells, width, onPress) {
  const height = cells.length / width;
  const clamp = (value, size) => Math.max(0, Math.min(size - 1, value));
  const steps = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
    Home: [-width, 0],
    End: [width, 0],
    PageUp: [0, -height],
    PageDown: [0, height],
  };
  let current = 0;
  cells.forEach((cell, index) => (cell.tabIndex = index === current ? 0 : -1));

  grid.addEventListener("focusin", ({ target }) => {
    if (!cells.includes(target)) return;
    cells[current].tabIndex = -1;
    current = cells.indexOf(target);
    target.tabIndex = 0;
  });

  grid.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      if (!event.repeat) onPress(current);
    } else if (event.key in steps) {
      const [across, down] = steps[event.key];
      const x = clamp((current % width) + across, width);
      const y = clamp(Math.floor(current / width) + down, height);
      cells[y * width + x].focus();
    } else {
      return;
    }
    event.preventDefault();
  });
}
