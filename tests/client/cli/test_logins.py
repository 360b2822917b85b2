import json
from base64 import urlsafe_b64encode

import pytest
import typer

from ketting_client.cli.logins import LoginOptions, login_for


def key_for(server, **secrets):
    return (
        urlsafe_b64encode(json.dumps({"server": server, **secrets}).encode()).decode().rstrip("=")
    )


def test_a_key_goes_before_what_is_set_for_another_server():
    usual = ("http://other.test", "Bob", "its token", "its password")
    own = LoginOptions(*usual, key=key_for("https://school.test/k/", name="Zoë", token="t"))
    assert (own.server, own.name, own.token) == ("https://school.test/k", "Zoë", "t")
    assert own.password is None
    guest = LoginOptions(*usual, key=key_for("https://school.test/k/", password="p"))
    assert (guest.token, guest.password) == (None, "p")


def test_a_key_is_for_its_own_server_alone():
    login = LoginOptions(key=key_for("https://school.test/k/", name="Zoë", token="t"))
    assert login_for("https://school.test/k/?league=abc", login, "league") == (login, "abc")
    with pytest.raises(typer.BadParameter, match="another server"):
        login_for("https://other.test/?league=abc", login, "league")


@pytest.mark.parametrize("key", ["••••••", "", "e30", key_for("school.test", token="t")[:-5]])
def test_a_key_that_is_typed_over_or_cut_short_is_refused(key):
    with pytest.raises(typer.BadParameter, match="Copy button"):
        LoginOptions(key=key)
