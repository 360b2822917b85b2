import json

from ketting import replay
from ketting.chain import Result
from ketting.protocol import Player
from ketting_client.matches.conduct import Moment, NotedFault, PlayerConduct
from ketting_client.matches.contest import grading
from ketting_client.matches.contest.resuming import ContestJournal, ContestPlan
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.rules import Rules
from ketting_client.players.budget import TimeControl

PLAN = ContestPlan(Rules(time=TimeControl(1000)), {"a": "", "b": ""}, True, 1)
RESIGNED = replay.ChainReplay(
    players=(Player("a", bot=True), Player("b", bot=True)),
    result=Result("last_standing", (2, 1)),
    board=("..", ".."),
    steps=[replay.Resignation(1, "removed")],
)


def test_a_journal_gives_back_each_fault_also_one_that_was_stored_as_a_line(tmp_path):
    crash = NotedFault(Moment(1, 3), "exited", "oops\n")
    games = [PlayedGame(n, RESIGNED, [PlayerConduct(faults=[crash])]) for n in (1, 2)]
    with ContestJournal(tmp_path, PLAN) as journal:
        (tmp_path / grading.GAMES).mkdir()
        for each in games:
            grading.replay_path(tmp_path, each.number).write_bytes(replay.write(each.replay))
        journal.add(games[0])
    older = {"crashes": 1, "faults": ["game 2, puzzle 7: raised A: b"], "output_at_first_fault": ""}
    with (tmp_path / ".ketting-games.jsonl").open("a") as file:
        print(json.dumps({"number": 2, "conduct": [older]}), file=file)
    with ContestJournal(tmp_path, PLAN) as journal:
        first, second = (each.conduct[0] for each in journal.earlier_games())
    assert first.faults == [crash]
    assert second == PlayerConduct(1, faults=[NotedFault(Moment(2, 7, "puzzle"), "raised A: b")])
