import pytest

from ketting import InvalidInput
from ketting_client.address import Address, split_invitation


@pytest.mark.parametrize(
    ("text", "websocket"),
    [
        ("example.org:9000", "ws://example.org:9000/ws"),
        ("example.org", "ws://example.org:8765/ws"),
        (" Example.ORG:9000/games/ \n", "ws://example.org:9000/games/ws"),
        ("http://example.org", "ws://example.org/ws"),
        ("HTTPS://example.org/", "wss://example.org/ws"),
        ("https://example.org:443/a/b", "wss://example.org/a/b/ws"),
        ("https://example.org:80", "wss://example.org:80/ws"),
        ("ws://example.org:9000/ws", "ws://example.org:9000/ws"),
        ("wss://example.org/games/ws/", "wss://example.org/games/ws"),
        ("wss://example.org/news", "wss://example.org/news/ws"),
        ("https://example.org/games/?room=abc#top", "wss://example.org/games/ws"),
        ("[::1]:9000", "ws://[::1]:9000/ws"),
    ],
)
def test_every_form_of_an_address_leads_to_its_websocket(text, websocket):
    address = Address.parse(text)
    assert address.websocket == websocket
    assert Address.parse(address.page) == address


@pytest.mark.parametrize(
    "text", ["", ":80", "ftp://host", "host:port", "host:70000", "a b", "a..b", "[::1", "a\x1bb"]
)
def test_what_is_no_address_is_refused(text):
    with pytest.raises(InvalidInput, match="no server address"):
        Address.parse(text)


def test_only_this_machines_own_names_are_local():
    local = ["localhost", "LOCALHOST", "127.0.0.1", "127.8.9.1", "[::1]", "0.0.0.0"]
    others = ["localhost.example.org", "192.0.2.7", "[2001:db8::1]"]
    assert [host for host in local + others if Address.parse(host).is_local] == local


@pytest.mark.parametrize(
    ("text", "field", "parts"),
    [
        (" k7m2qx\n", "room", (None, "k7m2qx")),
        ("https://example.org/a/?room=k7m2qx", "room", ("https://example.org/a/", "k7m2qx")),
        ("example.org/?from=mail&room=k7m2qx#top", "room", ("example.org/", "k7m2qx")),
        ("example.org/?tournament=cup", "tournament", ("example.org/", "cup")),
    ],
)
def test_an_invitation_names_its_server(text, field, parts):
    assert split_invitation(text, field) == parts


@pytest.mark.parametrize(
    ("hosts", "is_nearby"),
    [
        ("127.0.0.1 0.0.0.0 10.1.2.3 172.20.0.5 192.168.1.20 100.64.0.7 169.254.3.4", True),
        ("[::1] [fd00::5] [fe80::1] localhost server PC-12 mac.local. pi.home.arpa", True),
        ("172.32.0.1 [2600::1] example.org local.example.org", False),
    ],
)
def test_what_lies_inside_one_network(hosts, is_nearby):
    assert [host for host in hosts.split() if Address.parse(host).is_nearby != is_nearby] == []
