import msgspec
import pytest

from ketting import replay
from ketting_client.terminal.departures import departures

ROUND_ONE = [[1, 1], [3, 3], [1, 3]]


@pytest.mark.parametrize(
    ("steps", "faults", "told"),
    [
        ([{"resign": 3}, {"resign": 1}], [], ["Cas and Ann resigned."]),
        (["timeout", [1, 1], {"resign": 2}], [], ["Ann ran out of time.", "Bob resigned."]),
        ([*ROUND_ONE, "timeout"], [], []),
        ([*ROUND_ONE, "timeout", {"resign": 1, "cause": "timeouts"}], [], ["Ann ran out of time."]),
        (
            [[0, 0], {"resign": 1, "cause": "timeouts"}],
            ["crash", None],
            ["Ann stopped giving moves."],
        ),
    ],
)
def test_a_result_says_who_left_and_how(steps, faults, told):
    players = [{"name": name, "bot": False} for name in ("Ann", "Bob", "Cas")]
    fields = {"players": players, "board": ["..."] * 3, "steps": steps, "faults": faults}
    game = msgspec.convert(
        fields | {"result": {"reason": "stopped", "places": []}}, replay.ChainReplay
    )
    assert departures(game) == told
