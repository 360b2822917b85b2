"""What the protocol promises of a room, written as simply as can be.

A method returns the code of the refusal, or None once it has made the change.
"""

from ketting.chain import Board, Game


class ChainModel:
    fewest = 2

    def __init__(self, players, rows, max_timeouts):
        seats = len(players)
        self.game, self.max_timeouts = Game(Board.from_rows(rows), seats), max_timeouts
        self.outcomes = dict.fromkeys(range(1, seats + 1), "")

    @property
    def result(self):
        result = self.game.result
        return result and {"reason": result.reason, "places": list(result.places)}

    def state(self):
        state = self.game.to_state(0)
        return {"turn": state.turn, "alive": list(state.alive), "points": list(state.points)}

    def secrets(self, seat):
        return None, None

    def move(self, seat, turn, x, y):
        if turn != self.game.turn:
            return "stale_turn"
        if seat != self.game.next:
            return "not_your_turn"
        self.outcomes[seat] += "m"
        self.game = self.game.play(x, y)
        return None

    def resign(self, seat):
        if seat not in self.game.alive:
            return "not_playing"
        self.game = self.game.resign(seat)
        return None

    def time_up(self):
        seat, self.game = self.game.next, self.game.play(0, 0)
        self.outcomes[seat] += "t"
        too_often = self.max_timeouts and self.outcomes[seat].endswith("t" * self.max_timeouts)
        if too_often and not self.result:
            self.resign(seat)


class RaceModel:
    fewest = 1

    def __init__(self, players, exercises):
        self.players, self.exercises = players, exercises
        self.seats = range(1, len(players) + 1)
        self.round, self.result = 1, None
        self.scores, self.resigned = [0] * len(players), []
        self.attempts = []  # (miss, order, seat, answer)

    @property
    def exercise(self):
        return self.exercises[self.round - 1]

    def state(self):
        hidden = self.exercise.attempts and not self.result
        return {
            "round": self.round,
            "puzzle": self.exercise.puzzle,
            "misses": [None if hidden else self._best(seat)[0] for seat in self.seats],
            "scores": self.scores,
            "resigned": sorted(self.resigned),
        }

    def secrets(self, seat):
        allowed = 1 if self.players[seat - 1].startswith("House") else self.exercise.attempts
        return allowed and allowed - len(self._answers(seat)), self._best(seat)[3]

    def answer(self, seat, round_, answer):
        exercise = self.exercise
        answers = [exercise.right, *exercise.wrong]
        if seat in self.resigned:
            return "not_playing"
        if round_ != self.round:
            return "stale_round"
        if answer not in answers:
            return "bad_answer"
        if answer not in self._answers(seat):
            if self.secrets(seat)[0] == 0:
                return "no_attempts"
            miss = [0, *exercise.misses][answers.index(answer)]
            self.attempts.append((miss, len(self.attempts), seat, answer))
        return self._end_if_all_are_done()

    def resign(self, seat):
        if seat in self.resigned:
            return "not_playing"
        self.resigned.append(seat)
        return self._end_if_all_are_done()

    def time_up(self):
        counted = [best for best in map(self._best, self.seats) if best[0] is not None]
        if self.exercise.puzzle["kind"] == "sorted":
            counted = [best for best in counted if best[0] == 0]
        for place, (miss, _, seat, _) in enumerate(sorted(counted), 1):
            self.scores[seat - 1] += len(self.seats) - place + (miss == 0)
        if self.round < len(self.exercises) and len(self.resigned) < len(self.seats):
            self.round, self.attempts = self.round + 1, []
            return
        ranks = [(0, -score) for score in self.scores]
        for order, seat in enumerate(self.resigned):
            ranks[seat - 1] = 1, -order
        self.result = {"reason": "finished", "places": [sorted(ranks).index(r) + 1 for r in ranks]}

    def _answers(self, seat):
        return [attempt[3] for attempt in self.attempts if attempt[2] == seat]

    def _best(self, seat):
        return min((each for each in self.attempts if each[2] == seat), default=(None,) * 4)

    def _end_if_all_are_done(self):
        playing = set(self.seats) - set(self.resigned)
        if all(self._best(seat)[0] == 0 or self.secrets(seat)[0] == 0 for seat in playing):
            self.time_up()


class RoomModel:
    def __init__(self, host, seats, auto_start, kind, *settings):
        self.host, self.seats, self.auto_start = host, seats, auto_start
        self.kind, self.settings = kind, settings
        self.players, self.kicked = [], set()
        self.chat, self.match, self.ended = True, None, None

    @property
    def result(self):
        if self.ended:
            return {"reason": self.ended, "places": []}
        return self.match and self.match.result

    @property
    def status(self):
        return "over" if self.result else "playing" if self.match else "waiting"

    def seat(self, name):
        return self.players.index(name) + 1 if name in self.players else 0

    def join(self, name):
        if name in self.players:
            return None
        if name in self.kicked and self.status == "waiting":
            return "not_allowed"
        return self._sit(name)

    def add_bot(self, name, level):
        names = [f"House {level}", *(f"House {level} {number}" for number in range(2, 9))]
        free = next(each for each in names if each not in self.players)
        return self._unless_host(name) or self._sit(free)

    def leave(self, name):
        if name not in (*self.players, self.host):
            return "not_seated"
        return self._unless_waiting() or self._stand_up(name)

    def kick(self, name, other):
        if refusal := self._unless_host(name) or self._unless_waiting():
            return refusal
        if other not in self.players:
            return "not_seated"
        if other == name:
            return "not_allowed"
        self.kicked.add(other)
        return self._stand_up(other)

    def start(self, name):
        if refusal := self._unless_host(name) or self._unless_waiting():
            return refusal
        if len(self.players) < self.kind.fewest:
            return "too_few_players"
        self.match = self.kind(self.players, *self.settings)
        return None

    def say(self, name, text):
        if name not in (*self.players, self.host):
            return "not_seated"
        return None if self.chat else "not_allowed"

    def set_chat(self, name, on):
        if refusal := self._unless_host(name) or (self.result and "not_playing"):
            return refusal
        self.chat = on
        return None

    def play(self, name, action, *fields):
        if name not in self.players:
            return "not_seated"
        if self.status != "playing":
            return "not_playing"
        return getattr(self.match, action)(self.seat(name), *fields)

    def _sit(self, name):
        if refusal := self._unless_waiting() or (len(self.players) == self.seats and "room_full"):
            return refusal
        self.players.append(name)
        self._find_host()
        if self.auto_start and len(self.players) == self.seats:
            self.match = self.kind(self.players, *self.settings)
        return None

    def _stand_up(self, name):
        self.players = [each for each in self.players if each != name]
        if name == self.host:
            self.host = None
            self.ended = "abandoned" if self.kind is RaceModel else None  # the puzzles were theirs
            self._find_host()

    def _find_host(self):
        people = (name for name in self.players if not name.startswith("House"))
        self.host = self.host or next(people, None)

    def _unless_host(self, name):
        return None if name == self.host else "not_host"

    def _unless_waiting(self):
        return None if self.status == "waiting" else "room_started"
