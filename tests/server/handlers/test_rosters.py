"""A line of a roster stays with whoever took it, in a tournament as in a league."""

from tests.support import leagues
from tests.support.wire import unique


async def test_a_disqualified_entrant_stays_out_under_another_spelling(ann, arrive):
    last = unique("Q").replace("-", "")
    pupil, swapped = [await arrive(it, exactly=True) for it in (f"Jan {last}", f"{last} Jan")]
    roster = [pupil.name]
    cup = (await ann.ok("create_tournament", game="chain", roster=roster))["tournament"]
    league = await leagues.opened(ann, roster=roster)
    wishes = {
        "enter": {"tournament": cup},
        "submit": {"league": league, "key": "k", "file": "a.py", "data": "eA=="},
    }
    for type_, wish in wishes.items():
        await pupil.ok(type_, **wish)
    await ann.ok("withdraw", tournament=cup, name=pupil.name, for_good=True)
    await ann.ok("change_league", league=league, remove=pupil.name)
    for roster in ([pupil.name], [swapped.name], [pupil.name] * 2):
        await ann.ok("change_tournament", tournament=cup, roster=roster)
        await ann.ok("change_league", league=league, roster=roster)
        for type_, wish in wishes.items():
            reason = (await swapped.ask(type_, **wish)).get("reason")
            assert reason == (None if len(roster) == 2 else "roster_line_taken")


async def test_a_namesake_enters_with_a_number_behind_the_name(ann, arrive):
    name = "Jan " + unique("Q").replace("-", "")
    second = await arrive(f"{name} (2)", exactly=True)
    for times, reason in (1, "not_on_roster"), (2, None):
        league = await leagues.opened(ann, roster=[name] * times)
        reply = await second.ask("submit", league=league, key="k", file="a.py", data="eA==")
        assert reply.get("reason") == reason
