"""A copy of the page's name and token in a cookie, which outlasts `localStorage`.

Safari deletes all that a script has stored after seven days of use without a visit, but not a
cookie that the server set. The server only sets the cookie and reads it back: it lets nobody in.
"""

import hashlib
import re

from websockets.datastructures import Headers

# A cookie without a `Path` goes only to its own folder, here under any prefix of a proxy.
PATH = "/identity/cookie"

_LIFETIME_SECONDS = 400 * 86_400  # the most that browsers allow
_VALUE = "[0-9A-Za-z%*+._=&-]{0,3000}"  # what a page's `URLSearchParams` writes


def exchange(request: Headers, secure: bool) -> tuple[str, dict[str, str]]:
    """The body and the headers of the response. Raises `ValueError` for a value that is unfit."""
    # The servers of one host share their cookies, whatever their ports.
    host = "".join(request.get_all("Host")).encode(errors="replace")
    name = f"ketting-{hashlib.sha256(host).hexdigest()[:8]}"
    headers = {"Cache-Control": "no-store"}
    # A browser lets no other site send a header like this.
    if not (given := request.get_all("Ketting-Identity")):
        kept = re.search(rf"\b{name}=({_VALUE})", ";".join(request.get_all("Cookie")))
        return kept[1] if kept else "", headers
    if not re.fullmatch(_VALUE, value := given[0]):
        raise ValueError("that is no identity")
    lifetime = 0 if value == "none" else _LIFETIME_SECONDS
    cookie = f"{name}={value}; Max-Age={lifetime}; HttpOnly; SameSite=Strict"
    return "", headers | {"Set-Cookie": cookie + "; Secure" * secure}
