import pytest

from ketting import InvalidInput
from ketting_client.players.budget import Budget
from ketting_client.players.spec import Spec, Unfit
from tests.client.players.helpers import FIRST_LEGAL, script, shell


def test_a_command_is_split_as_a_shell_would_but_not_expanded():
    assert Spec.parse("exec:echo 'a b' $HOME *").words == ("echo", "a b", "$HOME", "*")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hardest", "no player: write a level"),
        ("absent.py", "no file 'absent.py'"),
        ("exec:", "needs a command"),
        ("pipe:sh 'open", "no closing quotation"),
        ("exec:no-such-program", "no program 'no-such-program'"),
        ("exec:here", r"write \./ before it"),
        ("exec:./bot.c", "not executable"),
    ],
)
def test_a_wrong_player_is_explained(text, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").touch(mode=0o755)
    (tmp_path / "bot.c").touch()
    with pytest.raises(InvalidInput, match=cause):
        Spec.parse(text)


def test_the_stem_names_the_bot_and_not_its_interpreter(tmp_path):
    path = script(tmp_path, FIRST_LEGAL, "greedy.py")
    stems = [Spec.parse(text).stem for text in ("max", path, f"pipe:sh -e {path}", "exec:echo 1 1")]
    assert stems == ["max", "greedy", "greedy", "echo"]


async def test_a_player_is_unfit_for_a_game_that_it_has_no_means_to_play(tmp_path):
    cases = [
        (script(tmp_path, FIRST_LEGAL), "sums", r"no function solve\(puzzle\)"),
        (script(tmp_path, "def solve(puzzle): ...", "s.py"), "chain", r"no function choose"),
        (shell("exec", "true"), "words", "takes a level, or a FILE.py"),
    ]
    for text, game, cause in cases:
        spec = Spec.parse(text)
        async with spec.create(game) as player:
            with pytest.raises(Unfit, match=cause):
                await spec.make_ready(player, game)


def test_a_player_is_told_less_than_its_limit():
    assert Budget(50).think_ms == 40
    assert Budget(60_000).think_ms == 59_750
    assert Budget(50, wish_ms=1000).think_ms == 40
    assert Budget(60_000, wish_ms=20).think_ms == 20
