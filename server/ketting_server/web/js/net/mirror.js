// A copy of a room: its last snapshot, brought up to date by each event.

const ATTEMPTS = { values: 3, sorted: 1, sort: 3 };

/** Above this many seats a race is a hall, where only its leaders hear of each join and attempt. */
export const MOST_RACERS = 64;

export const isHall = ({ settings }) => settings.seats > MOST_RACERS;

const seating = ({ players }, name) => ({
  players,
  seat: players.findIndex((player) => player.name === name) + 1,
});

const hosting = ({ host, host_left }) => ({ host, host_left });

const newRound = ({ puzzle }) => ({ attempts_left: ATTEMPTS[puzzle?.kind] ?? null, best: null });

const without = ({ removed = [] }, name) => removed.filter((other) => other !== name);

const removing = (room, name) => ({ removed: [...without(room, name), name] });

const CHANGES = {
  joined: (room, event, name) => ({ ...seating(event, name), ...hosting(event) }),
  left: (room, event, name) => ({
    ...seating(event, name),
    ...hosting(event),
    ...(event.kicked && removing(room, event.name)),
  }),
  resigned: (room, { seat, state }) =>
    state?.absent?.includes(seat) && !room.tournament && removing(room, room.players[seat - 1].name),
  readmitted: (room, event) => ({ removed: without(room, event.name) }),
  started: (room, event, name) => ({
    ...seating(event, name),
    ...newRound(event.state),
    status: "playing",
  }),
  round: (room, event) => newRound(event.state),
  progress: (room, { seat, miss }) => ({
    state: { ...room.state, misses: withMiss(room.state.misses, seat, miss) },
    ...(seat === room.seat && room.attempts_left && !isHall(room) && { attempts_left: room.attempts_left - 1 }),
  }),
  chat_set: (room, { on }) => ({ chat: on }),
  ended: (room, { reason, places, unrated = [] }) => ({
    status: "over",
    result: { reason, places },
    unrated,
    rated: room.rated && places.length - unrated.length > 1,
  }),
};

/** The room after its next event, as the player with this name sees it. */
export function advance(room, event, name) {
  const changes = CHANGES[event.type]?.(room, event, name);
  return { ...room, seq: event.seq, state: event.state ?? room.state, ...changes };
}

/** The room after the reply to an answer, which in a hall is all that a pupil hears of it. */
export function afterVerdict(room, { miss, attempts_left }) {
  if (attempts_left != null) return { ...room, attempts_left };
  return { ...room, state: { ...room.state, misses: withMiss(room.state.misses, room.seat, miss) } };
}

function withMiss(misses, seat, miss) {
  return miss == null ? misses : misses.with(seat - 1, Math.min(miss, misses[seat - 1] ?? miss));
}
