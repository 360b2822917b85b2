"""A sealed copy of the page's name and token in a cookie, which outlasts `localStorage`.

Safari deletes all that a script has stored after seven days of use without a visit. It leaves a
server's cookies and the HTTP cache alone. But a cookie goes to every port of its host, so it is
sealed with a key that only the browser's cache holds: a cache tells ports apart, and is never sent.
The server keeps no key, so it can't open a cookie for whoever has only the cookie.
"""

import hashlib
import hmac
import re
import secrets

from websockets.datastructures import Headers

# A cookie without a `Path` goes only to its own folder, here under any prefix of a proxy.
PATH = "/identity/cookie"
KEY_PATH = "/identity/key"

_LIFETIME_SECONDS = 400 * 86_400  # the most that browsers allow
_KEY_BYTES = 32
_TAG_BYTES = 16
_IDENTITY = "[0-9A-Za-z%*+._=&-]{1,1500}"  # what a page's `URLSearchParams` writes


def new_key() -> tuple[str, dict[str, str]]:
    """The body and the headers of a response that this browser caches, and no proxy."""
    return secrets.token_hex(_KEY_BYTES), {
        "Cache-Control": f"private, max-age={_LIFETIME_SECONDS}, immutable",
        "Cross-Origin-Resource-Policy": "same-origin",
    }


def exchange(request: Headers, secure: bool) -> tuple[str, dict[str, str]]:
    """The body and the headers of a response that reads, sets or removes the cookie.

    Raises `ValueError` for a key or an identity that is unfit.
    """
    # The servers of one host share their cookies, whatever their ports.
    host = "".join(request.get_all("Host")).encode(errors="replace")
    name = f"ketting-{hashlib.sha256(host).hexdigest()[:8]}"
    headers = {"Cache-Control": "no-store"}
    # A browser lets no other site send headers like these.
    given = "".join(request.get_all("Ketting-Identity"))
    key = "".join(request.get_all("Ketting-Key"))
    if given == "none":
        value, lifetime = "", 0
    elif not re.fullmatch(f"[0-9a-f]{{{2 * _KEY_BYTES}}}", key):
        raise ValueError("that is no key")
    elif not given:
        return _read(";".join(request.get_all("Cookie")), name, key), headers
    elif re.fullmatch(_IDENTITY, given):
        value, lifetime = _seal(given.encode(), key.encode()).hex(), _LIFETIME_SECONDS
    else:
        raise ValueError("that is no identity")
    cookie = f"{name}={value}; Max-Age={lifetime}; HttpOnly; SameSite=Strict"
    return "", headers | {"Set-Cookie": cookie + "; Secure" * secure}


def _read(cookies: str, name: str, key: str) -> str:
    for sealed in re.findall(rf"\b{name}=((?:[0-9a-f]{{2}})+)", cookies):
        if identity := _unseal(bytes.fromhex(sealed), key.encode()):
            return identity.decode(errors="replace")
    # An earlier release stored it unsealed. Any port may have, so the page is told which it is.
    unsealed = re.search(rf"\b{name}=(name={_IDENTITY})", cookies)
    return f"{unsealed[1]}&unsealed=1" if unsealed else ""


def _seal(text: bytes, key: bytes) -> bytes:
    """Encrypt with a synthetic IV: the tag proves the text, and picks its key stream."""
    tag = hmac.digest(key, text, "sha256")[:_TAG_BYTES]
    return tag + _mask(text, key + tag)


def _unseal(sealed: bytes, key: bytes) -> bytes:
    """The text, or nothing if the key is another or the cookie was changed."""
    text = _mask(sealed[_TAG_BYTES:], key + sealed[:_TAG_BYTES])
    return text if hmac.compare_digest(_seal(text, key), sealed) else b""


def _mask(data: bytes, seed: bytes) -> bytes:
    stream = hashlib.shake_256(seed).digest(len(data))
    return bytes(a ^ b for a, b in zip(data, stream, strict=True))
