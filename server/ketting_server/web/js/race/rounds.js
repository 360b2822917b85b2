// A race's events, gathered by round. A round is scored once it has `points`.

export function roundsOf(events) {
  const rounds = [];
  const open = ({ state }) =>
    rounds.push({ puzzle: state.puzzle, attempts: [], resigned: [], removed: [] });
  const record = {
    started: open,
    round: open,
    progress: ({ seat, miss }) => rounds.at(-1).attempts.push([seat, miss ?? null]),
    resigned: ({ seat, cause }) => {
      rounds.at(-1).resigned.push(seat);
      if (cause === "removed") rounds.at(-1).removed.push(seat);
    },
    scored: ({ misses, points, solution }) =>
      Object.assign(rounds.at(-1), { misses, points, solution }),
  };
  for (const event of events) record[event.type]?.(event);
  return rounds;
}
