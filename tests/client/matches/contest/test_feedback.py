from dataclasses import replace
from random import Random

from ketting import protocol as wire
from ketting.chain import Board, Game, Result
from ketting.puzzles import SumsPuzzle
from ketting.replay import ChainReplay, RaceReplay, RaceRound
from ketting_client.matches.conduct import Moment, NotedFault, PlayerConduct
from ketting_client.matches.contest.feedback_page import Dossier, feedback_page
from ketting_client.matches.contest.findings import Findings
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.contest.standings import ContestRow
from ketting_client.matches.contest.yardsticks import Duels
from ketting_client.matches.losses import losses_in
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.rules import Rules
from ketting_client.players.budget import TimeControl

PLAYERS = (wire.Player("Ann", bot=True), wire.Player("Bo", bot=True))


def chain_game():
    """Play one out, and return it with the seat that lost."""
    game, steps = Game(Board(3, 3)), []
    while not game.result:
        steps.append(game.legal_moves()[0])
        game = game.play(*steps[-1])
    replay = ChainReplay(players=PLAYERS, result=game.result, board=game.board.rows, steps=steps)
    return PlayedGame(1, replay, [PlayerConduct()] * 2), game.result.places.index(2) + 1


def page_of(games, seat):
    findings, loss = Findings(), losses_in(games[0]).get(seat)
    for game in games:
        findings.add(game, seat, f"Game {game.number}", loss)
    own = Dossier("", (), findings, Findings())
    return feedback_page(Heading("Cup", "terms"), ContestRow(name="Me", place=2), 2, own, {})


def test_a_page_stays_small_and_is_the_same_in_whatever_order_the_games_come():
    game, seat = chain_game()

    def faulty(number):
        cause = "raised KeyError" if number == 399 else f"took {number} ms"
        fault = NotedFault(Moment(number, seat), cause, "<i>" * 1000)
        return replace(game, number=number, conduct=[PlayerConduct(faults=[fault])] * 2)

    games = list(map(faulty, range(1, 401)))
    page = page_of(games, seat)
    assert page == page_of(Random(0).sample(games, len(games)), seat)
    assert (page.count("<svg"), "<i>" in page) == (30 + 20, False)
    assert len(page) < 300_000
    for said in ("30 of the 400", "raised KeyError", "lost 400 games", "Game 200, turn"):
        assert said in page


def test_a_lost_race_shows_the_puzzle_that_cost_most():
    rounds = [
        RaceRound(SumsPuzzle([[1, 2], [1, 2]]), misses=[0, 0], points=[2, 1]),
        RaceRound(SumsPuzzle([[3, 4], [3, 4]]), misses=[1.5, 0], points=[0, 2], solution=[[1, 1]]),
    ]
    race = RaceReplay(
        game="sums", players=PLAYERS, result=Result("finished", (2, 1)), rounds=rounds
    )
    page = page_of([PlayedGame(7, race, [PlayerConduct()] * 2)], 1)
    for said in ("Game 7, puzzle 2", "by 1.5", "[[3, 4], [3, 4]]", "a solution: [[1, 1]]"):
        assert said in page
    assert "Bo" not in page


def test_a_verdict_needs_an_interval_clear_of_a_half():
    game, loser = chain_game()
    duels = Duels(Rules(time=TimeControl(100)), ["strong", "level", "weak"], ["easy"])
    for number in range(1, duels.total(20) + 1):
        student, _, nth = duels.duel(number)
        wins = {"strong": nth > 2, "level": nth > 8, "weak": False}[student]
        names = [student, "rival"] if wins == (loser == 2) else ["rival", student]
        replay = ChainReplay(
            players=tuple(wire.Player(name, bot=True) for name in names),
            result=game.replay.result,
            board=game.replay.board,
            steps=game.replay.steps,
        )
        duels.add(replace(game, number=number, replay=replay))
    found = [duels.measure(student, "easy") for student in ("strong", "level", "weak")]
    assert [(each.verdict, each.score, each.games) for each in found] == [
        *(("yes", 0.9, 20), ("can't tell", 0.6, 20), ("no", 0, 20)),
    ]
