"""Whose address it is, in the forms that proxies write."""

from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers

from ketting_server.config import Config
from ketting_server.net.admission import Admission

PROXY = "10.9.0.1"


def address_of(*lines):
    config = Config("", trusted_proxies=(ip_network("10.9.0.0/16"), ip_network("fe80::/64")))
    headers = Headers([("X-Forwarded-For", line) for line in lines])
    return Admission(config).address_of(PROXY, headers)


@pytest.mark.parametrize(
    "form", ["{}", "{}:50000", '"{}"', '"{}:443"', "::ffff:{}", "::ffff:{}:80", "[::ffff:{}]:80"]
)
def test_ipv4(form):
    assert address_of(form.format("192.0.2.1")) == "192.0.2.1"
    assert address_of(f"198.51.100.1, 192.0.2.1,{form.format('10.9.0.2')}") == "192.0.2.1"


@pytest.mark.parametrize("address", ["2001:db8::1", "2001:DB8:0:0:1:2:3:4"])
@pytest.mark.parametrize(
    "form", ["{}", "[{}]", "[{}]:443", '"[{}]:443"', "{}:50000", "{}%eth0", "[{}%25eth0]:443"]
)
def test_ipv6(form, address):
    assert address_of(form.format(address)) == "2001:db8::/64"
    assert address_of(f"198.51.100.1, 192.0.2.1, {form.format('fe80::1')}") == "192.0.2.1"


def test_several_headers_are_one_list():
    assert address_of("198.51.100.1", "192.0.2.1:80,\t10.9.0.2:80,", "", "10.9.0.3") == "192.0.2.1"
    assert address_of('"198.51.100.1, 192.0.2.1"') == "192.0.2.1"
    assert address_of() == PROXY


@pytest.mark.parametrize("hop", ["unknown", "unknown:80", "_hidden", "unix:", "[]", "192.0.2.1:x"])
def test_nothing_before_a_hop_without_an_address_is_believed(hop):
    assert address_of(f"198.51.100.1, {hop}") == PROXY
    assert address_of(f"198.51.100.1, {hop}, 10.9.0.2") == "10.9.0.2"
    assert address_of(f"{hop}, 192.0.2.1") == "192.0.2.1"
