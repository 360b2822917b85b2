"""What the server says when it is ready."""

import re
import socket
from ipaddress import ip_address

from ketting_server.config import Config


def banner(config: Config, bound: str, port: int, database: str) -> list[str]:
    def url(host: str) -> str:
        scheme = "https" if config.tls_cert else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}"

    address = ip_address(bound)
    here = url("127.0.0.1" if address.is_unspecified else config.host)
    page = config.public_url or here
    flag = "" if page == "http://127.0.0.1:8765" else f" --server {page}"
    lines = [
        f"listening on {url(config.host)}",
        f"  play in a browser:   {page}/",
        f"  or in a terminal:    ketting play{flag}",
        f"  run a bot:           ketting bot{flag}",
        f"  games are stored in  {database}",
    ]
    if config.admin_token:
        lines.append(f"  look after it at     {page}/operator.html")
    if config.public_url:
        if not address.is_loopback:
            return lines
        advice = (
            "Only this machine can connect, so that address needs a proxy or a tunnel here.\n"
            "  To let others in directly, add --host 0.0.0.0."
        )
    elif address.is_loopback:
        advice = (
            "Only this machine can connect. To let others in, add --host 0.0.0.0,\n"
            "  and --public-url with the address that they use."
        )
    else:
        name = socket.gethostname() if address.is_unspecified else config.host
        # Docker names a container after its id, which means nothing outside it.
        by_name = "" if re.fullmatch("[0-9a-f]{12}", name) else f" or as {url(name)}"
        advice = (
            f"Other machines can connect, by this one's IP address{by_name}.\n"
            "  Pass the address that they use as --public-url, and invitations will have it."
        )
    return [*lines, f"  {advice}"]
