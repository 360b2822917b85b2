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
    readmitted: ({ state }) => {
      const isOut = (seat) => state.resigned.includes(seat);
      for (const round of rounds) {
        round.resigned = round.resigned.filter(isOut);
        round.removed = round.removed.filter(isOut);
      }
    },
    scored: ({ misses, points, solution, state }) =>
      Object.assign(rounds.at(-1), { misses, points, solution, absent: state?.absent }),
  };
  for (const event of events) record[event.type]?.(event);
  return rounds;
}
