from ketting_client.terminal.console import columns


def test_columns_align_in_any_script():
    assert columns([("名前", 1), ("Ann", 22)], right={1}) == ["名前   1", "Ann   22"]
