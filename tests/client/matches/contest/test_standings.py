import csv
from collections import Counter
from itertools import permutations
from random import Random

from ketting import protocol as wire
from ketting.chain import Result
from ketting.puzzles import SortedPuzzle, generate
from ketting.replay import ChainReplay
from ketting_client.matches.conduct import Moment, NotedFault, PlayerConduct
from ketting_client.matches.contest.grading import GradingFolder
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.contest.standings import place_ranges, standings
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.played import PlayedGame
from ketting_client.matches.race_referee import TimedAttempt, scored
from ketting_client.matches.tally import Tally


def game(number, places, course=None, conduct=None):
    replay = ChainReplay(
        players=tuple(wire.Player(name, bot=True) for name in places),
        result=Result("last_standing", tuple(places.values())),
        board=("." * 11,),
        steps=[(course or number, 0)],
    )
    return PlayedGame(number, replay, conduct or [PlayerConduct() for _ in places])


def test_a_point_for_each_rival_beaten_and_half_for_a_tie():
    entrants = [*map(ContestEntrant, "abc"), ContestEntrant("broken", problem="it is")]
    tally = Tally([each.name for each in entrants])
    late, early = (
        PlayerConduct(crashes=1, faults=["late"]),
        PlayerConduct(illegal=2, faults=["early", "too"]),
    )
    tally.add(game(2, {"a": 3, "b": 1, "c": 1}, conduct=[late, PlayerConduct(), PlayerConduct()]))
    tally.add(game(1, {"a": 1, "b": 2, "c": 3}, conduct=[early, PlayerConduct(), PlayerConduct()]))
    rows = standings(entrants, tally)
    assert [(row.name, row.place, row.points, row.wins, row.games) for row in rows] == [
        ("b", 1, 2.5, 0, 2),
        ("a", 2, 2, 1, 2),
        ("c", 3, 1.5, 0, 2),
        ("broken", None, 0, 0, 0),
    ]
    assert (rows[1].crashes, rows[1].illegal, rows[1].first_fault) == (1, 2, "early")
    assert (tally.ahead(1, 2), tally.ahead(2, 1)) == (1.5, 0.5)


def test_only_different_games_make_a_place_sure():
    def worst_place(course):
        tally = Tally("ab")
        for number in range(1, 21):
            tally.add(game(number, {"a": 1, "b": 2}, course))
        return standings([*map(ContestEntrant, "ab")], tally)[0].worst_place

    assert (worst_place(None), worst_place(7)) == (1, 2)


def test_the_true_place_is_within_the_range():
    rng, hits, widths = Random(1), [], []
    for players, rounds in [(2, 10), (8, 2), (40, 1)] * 20:
        elo = sorted((rng.uniform(0, 400) for _ in range(players)), reverse=True)
        samples = [Counter() for _ in elo]
        for one, other in [*permutations(range(players), 2)] * rounds:
            won = rng.random() < 1 / (1 + 10 ** ((elo[other] - elo[one]) / 400))
            samples[one][won] += 1
            samples[other][not won] += 1
        for place, (best, worst) in enumerate(place_ranges(samples), 1):
            hits.append(best <= place <= worst)
            widths.append((worst - best) / players)
    assert sum(hits) / len(hits) >= 0.95
    assert sum(widths) / len(widths) < 0.5


def test_a_race_ranks_by_miss_and_then_by_time():
    puzzle, solution = generate("sums", "easy", Random(1))
    attempts = [TimedAttempt(0, 9), TimedAttempt(0, 5), TimedAttempt(2.5, 1), TimedAttempt()]
    assert scored(puzzle, solution, attempts).points == [3, 4, 1, 0]
    guess, solution = generate("words", "easy", Random(1), "sorted")
    assert isinstance(guess, SortedPuzzle)
    assert scored(guess, solution, [TimedAttempt(1, 1), TimedAttempt()]).points == [0, 0]


def test_names_and_faults_stay_text_in_the_grading_folder(tmp_path):
    names = ["=<script>x", "..", "a:b", "a?b", "CON"]
    folder = GradingFolder(tmp_path / "out", [(ContestEntrant(name), "") for name in names])
    rude = PlayerConduct(faults=[NotedFault(Moment(1, 5), "<img src=x>")], log="said")
    folder.save(game(1, {names[0]: 1, "..": 2}, conduct=[rude, rude]))
    folder.finish(Heading("<b>", "<u>"))
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert [tag for tag in ("<script", "<img", "<u>", "<h1><b>") if tag in page] == []
    with (tmp_path / "out/results.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["name"] == "'=<script>x"
    folders = {path.name for path in (tmp_path / "out/entries").iterdir()}
    assert folders == {"=_script_x", "__", "a_b", "a_b_", "_CON"}
    assert (tmp_path / "out/entries/__/faults.txt").read_text() == "game 1, turn 5: <img src=x>\n"
    assert "&lt;img src=x" in (tmp_path / "out/entries/__/feedback.html").read_text("utf-8")


def test_one_who_is_removed_after_playing_widens_no_range_and_is_not_told_they_never_played(
    tmp_path,
):
    entrants = [*map(ContestEntrant, "ab"), ContestEntrant("c", problem="it was removed")]
    folder = GradingFolder(tmp_path / "out", [(each, "") for each in entrants])
    folder.save(game(1, {"c": 1, "a": 2, "b": 3}))
    assert [(row.place, row.worst_place) for row in folder.rows()] == [(1, 2), (2, 2), (None, None)]
    folder.finish(Heading("Cup", ""))
    page = (tmp_path / "out/entries/c/feedback.html").read_text("utf-8")
    assert "Your program has no place: it was removed." in page
