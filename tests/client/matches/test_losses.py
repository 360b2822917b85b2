import pytest

from ketting import protocol as wire
from ketting.chain import Board, Game, Result
from ketting.replay import ChainReplay, Resignation
from ketting_client.matches import losses
from ketting_client.matches.arena.lessons import Lessons
from ketting_client.matches.conduct import Moment, NotedFault, PlayerConduct
from ketting_client.matches.played import PlayedGame
from ketting_client.players.spec import Spec
from ketting_client.terminal.mishaps import mishaps
from ketting_client.terminal.plain.replay import describe

SPECS = [Spec("hard", "level", ()), Spec("mine.py", "file", ())]


def played(steps, number=1, faults=(), noted=(), forfeits=()):
    """A game on 3×3 that `mine.py` loses from seat 2."""
    replay = ChainReplay(
        players=tuple(wire.Player(spec.text, bot=True) for spec in SPECS),
        result=Result("last_standing", (1, 2)),
        board=Board(3, 3).rows,
        steps=steps,
        took_ms=[None if isinstance(step, Resignation) else 1 for step in steps],
        faults=list(faults),
        forfeits=list(forfeits),
    )
    conduct = PlayerConduct(faults=[NotedFault(Moment(number, at), why) for at, why in noted])
    return PlayedGame(number, replay, [PlayerConduct(), conduct], (0, 1))


def lost_by(step, number=1, fault=None, noted=()):
    steps = [(1, 1), (2, 1), (3, 3), step, (1, 1)]
    return played(steps, number, [None, None, None, fault, None], noted)


@pytest.fixture(autouse=True)
def without_the_engine(monkeypatch):
    monkeypatch.setattr(losses, "playable_levels", tuple)


@pytest.mark.parametrize(
    ("game", "kind", "deed"),
    [
        (lost_by((0, 0), fault="crash"), "crash", "crashed, and so lost the turn"),
        (lost_by((0, 0), 1, "crash", [(4, "raised KeyError")]), "crash", "raised KeyError, and"),
        (lost_by("timeout"), "timeout", "ran out of time, and"),
        (lost_by((9, 9)), "illegal", "played an illegal move, and"),
        (lost_by((0, 0)), None, "passed"),
        (lost_by((2, 1)), None, "played 2 1"),
    ],
)
def test_a_lost_turn_is_told_as_what_it_was(game, kind, deed):
    (loss,) = losses.losses_in(game).values()
    assert (loss.turn, loss.fault) == (4, kind)
    assert loss.deed.startswith(deed)
    assert mishaps(game.replay).get(4) == kind


def test_a_forfeit_names_its_cause_also_in_a_replay():
    game = played([(1, 1), Resignation(2)], noted=[(1, "did not start")], forfeits=[2])
    line = losses.losses_in(game)[2].line("game 1", "mine.py")
    assert line == "game 1, turn 1: mine.py forfeited after it did not start"
    told = "\n".join(describe(game.replay))
    assert "mine.py has forfeited." in told
    assert "resign" not in told


def test_an_opening_move_is_not_held_against_the_player():
    game = played([(1, 1), (2, 1), (1, 1)])
    game.replay.took_ms[:2] = None, None
    assert Game(Board(3, 3)).play(1, 1).play(2, 1).play(1, 1).result
    assert losses.losses_in(game)[2].deed.startswith("was dealt the opening move 2 1")


def test_each_kind_of_fault_is_shown_once_and_no_file_is_overwritten(tmp_path):
    lessons = Lessons(SPECS)
    for number in range(1, 21):
        lessons.add(lost_by("timeout" if number > 10 else (2, 1), number))
    lessons.add(lost_by((0, 0), 21, "crash"))
    (tmp_path / "losses.txt").write_text("mine")
    first, *shown, last = lessons.report(tmp_path)
    assert first == "Of 21 losses, these teach most:"
    assert [line.partition(",")[0] for line in shown] == [f"game {n}" for n in (11, 21, 1, 2, 3)]
    assert last == f"All are in {tmp_path / 'losses-2.txt'}."
    assert (tmp_path / "losses.txt").read_text() == "mine"
    assert (tmp_path / "losses-2.txt").read_text().splitlines() == lessons.lines()
    assert "could not be written" in [*lessons.report(tmp_path / "gone")][-1]
