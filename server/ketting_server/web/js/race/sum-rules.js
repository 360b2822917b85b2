// The sum puzzle's arithmetic. `shifts` has the places that each row is turned to the left.

export function wrap(places, width) {
  return ((places % width) + width) % width;
}

export function rotated(row, places) {
  const start = wrap(places, row.length);
  return [...row.slice(start), ...row.slice(0, start)];
}

export function shiftsOf(table, moves) {
  const shifts = table.map(() => 0);
  for (const [row, places] of moves) shifts[row] = wrap(shifts[row] + places, table[0].length);
  return shifts;
}

export function movesOf(shifts) {
  return shifts.map((places, row) => [row, places]).filter(([, places]) => places);
}

export function columnSums(table, shifts) {
  const rows = table.map((row, index) => rotated(row, shifts[index]));
  return rows[0].map((_, column) => sum(rows.map((row) => row[column])));
}

/** What each column of a solved table adds up to. */
export function target(table) {
  return sum(table.flat()) / table[0].length;
}

export function error(sums) {
  const mean = sum(sums) / sums.length;
  return Math.hypot(...sums.map((each) => each - mean));
}

export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
