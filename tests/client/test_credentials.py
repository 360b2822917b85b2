import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from ketting.errors import KettingError
from ketting.protocol import Refused
from ketting_client import credentials
from ketting_client.address import Address


def token(server, name):
    return credentials.token_for(Address.parse(server), name)


def kept_files():
    return list((credentials.home() / "tokens").iterdir())


def test_each_server_and_name_has_a_token_of_its_own():
    servers = ["example.org:1", "example.org:2", "example.org:1/b", "example.net:1"]
    tokens = {token(server, name) for server in servers for name in ("Ann", "../Ann")}
    assert len(tokens) == len(kept_files()) == 8
    assert min(map(len, tokens)) >= 32


def test_another_spelling_finds_the_same_token():
    assert token("localhost:1", "Zoë") == token("ws://127.0.0.1:1/ws", "ZOE\u0308")
    assert token("https://example.org", "Ann") == token("wss://EXAMPLE.org:443/", "ann")


def test_bots_that_start_together_agree_on_one_token_that_only_its_owner_can_read():
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(token, ["example.org"] * 16, ["Bot"] * 16))) == 1
    (file,) = kept_files()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_damaged_token_is_reported_and_not_replaced():
    token("example.org", "Ann")
    (file,) = kept_files()
    file.write_text('{"tok')
    with pytest.raises(KettingError, match=f"{file.name} is damaged"):
        token("example.org", "Ann")
    assert file.read_text() == '{"tok'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_remembered_name_can_be_edited(encoding):
    assert credentials.remembered_name() is None
    credentials.remember_name("Ann")
    (credentials.home() / "name").write_text("Zoë\r\n", encoding)
    assert credentials.remembered_name() == "Zoë"


async def test_a_name_stays_with_its_home(shared_server, player, monkeypatch, tmp_path):
    first = (await player(shared_server.url)).welcome
    assert (await player(shared_server.url, first.name.upper())).welcome.name == first.name

    monkeypatch.setenv("KETTING_HOME", str(tmp_path / "elsewhere"))
    with pytest.raises(Refused) as refusal:
        await player(shared_server.url, first.name)
    assert refusal.value.code == "bad_token"
    assert (await player(shared_server.url, first.name, token=first.token)).welcome.name
