// The geometry of the chart: a band for each seat, as thick as its share.

/** From each step's cells by seat: for each seat, `[top, bottom]` from 0 to 1 at each step. */
export function bands(steps) {
  const edges = steps.map((cells) => {
    const weights = cells.some(Boolean) ? cells : cells.map(() => 1);
    const total = weights.reduce((sum, weight) => sum + weight);
    let above = 0;
    return weights.map((weight) => [above / total, (above += weight) / total]);
  });
  return steps[0].map((_, index) => edges.map((step) => step[index]));
}

/** Where a band has most room for its digit, away from the chart's ends: `{ x, y, thickness }`. */
export function labelSpot(band) {
  const last = band.length - 1;
  const reach = Math.floor(last / 40);
  let best = { x: 0.5, y: 0.5, thickness: 0 };
  for (let step = Math.ceil(last * 0.05); step <= last * 0.95; step++) {
    const around = band.slice(step - reach, step + reach + 1);
    const top = Math.max(...around.map(([edge]) => edge));
    const bottom = Math.min(...around.map(([, edge]) => edge));
    const thickness = bottom - top;
    if (thickness > best.thickness)
      best = { x: step / (last || 1), y: (top + bottom) / 2, thickness };
  }
  return best;
}
