from ketting_client.terminal.console import columns, indented


def test_columns_align_in_any_script():
    assert columns([("名前", 1), ("Ann", 22)], right={1}) == ["名前   1", "Ann   22"]


def test_an_error_is_shown_above_a_deep_stack():
    stack = "".join(f"\tat Bot.search(Bot.java:{line})\n" for line in range(1, 31))
    shown = [line.strip() for line in indented("thinking\n" * 20 + f"Error: no move\n{stack}Bye")]
    calls = [f"at Bot.search(Bot.java:{line})" for line in (1, 2, 3, 4)]
    assert shown == [*["thinking"] * 5, "Error: no move", *calls, "...", "Bye"]
