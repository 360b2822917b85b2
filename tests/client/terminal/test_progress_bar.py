from itertools import count
from types import SimpleNamespace

from ketting_client.terminal import progress_bar


def test_a_log_gets_a_line_now_and_then_with_an_estimate(monkeypatch, capsys):
    seconds = count(0, 6)
    monkeypatch.setattr(progress_bar, "time", SimpleNamespace(monotonic=lambda: next(seconds)))
    with progress_bar.ProgressBar("games", 5, done=1) as bar:
        bar.advance()
        bar.advance("[b]games")
        bar.advance()
    printed = capsys.readouterr()
    [line] = printed.err.splitlines()
    assert (printed.out, line.split()[-3:-1]) == ("", ["3/5", "[b]games"])
    assert line.split()[-1].replace(":", "").isdigit()
