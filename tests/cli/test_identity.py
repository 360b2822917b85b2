import re

from ketting_client import credentials
from ketting_client.address import Address

NAME = "Zoë & co #1+"


async def test_an_identity_moves_by_its_link(url, ketting, monkeypatch, tmp_path):
    shown = (await ketting("identity", "--name", NAME)).out
    token, link = re.search(r"Token: +(\S+)\nLink: +(\S+)", shown).groups()
    assert link == f"{url}/#name=Zo%C3%AB%20%26%20co%20%231%2B&token={token}"

    monkeypatch.setenv("KETTING_HOME", str(tmp_path / "another machine"))
    assert (await ketting("identity", "import", link)).out == f"You are {NAME} on {url}.\n"
    assert (await ketting("identity")).out == shown


async def test_only_a_token_that_the_server_accepts_is_kept(server, url, ketting, person):
    right, wrong = "r" * 32, "w" * 32
    await person("Ann", token=right)
    assert (await ketting("identity", "--name", "Ann", "--token", right)).status == 0
    assert (await ketting("identity", "import", "--name", "Ann", "--token", wrong)).status == 1
    assert credentials.token_for(Address.parse(url), "Ann") == right
    assert credentials.remembered_name() is None


async def test_half_an_identity_is_a_wrong_call(url, ketting):
    assert (await ketting("identity", "import", "--name", "Ann")).status == 2
    assert (await ketting("identity", "import", f"{url}/#name=Ann")).status == 2
