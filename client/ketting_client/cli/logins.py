"""From the options to a login, on the server that is set or on the one that a link names."""

import os
from dataclasses import replace

from ketting_client.address import Address
from ketting_client.cli.options import LoginOptions, invited
from ketting_client.terminal.session.login import Login


def login_of(options: LoginOptions) -> Login:
    return Login(options.server, options.name, options.token, options.password)


def login_for(text: str, options: LoginOptions, field: str = "room") -> tuple[Login, str]:
    """The login and the id, from an id or an invitation link.

    A link comes from somebody else, so its server gets no secret that the environment holds
    for another.
    """
    server, id_ = invited(text, options.server, field)
    login, usual = replace(login_of(options), server=server), os.environ.get("KETTING_SERVER")
    if server and usual and server != options.server and _differ(server, usual):
        if login.token == os.environ.get("KETTING_TOKEN"):
            login = replace(login, token=None)
        if login.password == os.environ.get("KETTING_PASSWORD"):
            login = replace(login, password=None)
    return login, id_


def _differ(one: str, other: str) -> bool:
    return Address.parse(one).canonical != Address.parse(other).canonical
