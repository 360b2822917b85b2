"""One request to a push service. It blocks, so it runs in a thread."""

import hmac
import json
import time
from functools import cache
from http import HTTPStatus
from http.client import HTTPException
from typing import NamedTuple
from urllib import request
from urllib.error import URLError

from ketting_server.push.rules.browsers import Browser, origin_of, to_bytes, to_text

_PATIENCE_SECONDS = 10
_HOUR = 3600
_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 60, 600


class Outcome(NamedTuple):
    fault: str = ""
    is_gone: bool = False  # the subscription will never work again
    retry_seconds: int | None = None  # only if the service is known not to have taken it


class Push(NamedTuple):
    browser: Browser
    room: str
    message: dict[str, object]
    lasts_ms: int


def post(push: Push, key: str, contact: str, is_direct: bool) -> Outcome:
    from ketting_server.push.rules.sealing import authorization, encrypt

    try:
        body = encrypt(json.dumps(push.message).encode(), push.browser)
    except ValueError:
        return Outcome(is_gone=True)
    expires_at = (int(time.time()) // _HOUR + 12) * _HOUR
    signed = authorization(key, origin_of(push.browser.endpoint), contact, expires_at)
    asked = request.Request(push.browser.endpoint, body, _headers(push) | {"Authorization": signed})
    try:
        with _opener(is_direct).open(asked, timeout=_PATIENCE_SECONDS) as response:
            return _outcome(response.status, response.headers.get("Retry-After", ""))
    except URLError as error:
        return Outcome(str(error.reason), retry_seconds=_RETRY_SECONDS)
    except (OSError, HTTPException) as error:
        return Outcome(type(error).__name__)


def _headers(push: Push) -> dict[str, str]:
    # A room's news replaces what still waits of it. The service must not learn the room's id.
    topic = hmac.digest(to_bytes(push.browser.auth), push.room.encode(), "sha256")[:24]
    return {
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(push.lasts_ms // 1000),
        "Topic": to_text(topic),
        "Urgency": "high" if push.message["reminder"] else "normal",
    }


def _outcome(status: int, retry_after: str) -> Outcome:
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return Outcome(is_gone=True)
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        seconds = int(retry_after[:9]) if retry_after.isdecimal() else _RETRY_SECONDS
        return Outcome(f"status {status}", retry_seconds=min(seconds, _LONGEST_RETRY_SECONDS))
    return Outcome(f"status {status}" if status >= HTTPStatus.MULTIPLE_CHOICES else "")


@cache
def _opener(is_direct: bool) -> request.OpenerDirector:
    """One that follows no redirect. A school's only way out may be the proxy in `https_proxy`."""
    opener = request.OpenerDirector()
    proxies = request.ProxyHandler({} if is_direct else None)
    for handler in (proxies, request.HTTPHandler(), request.HTTPSHandler()):
        opener.add_handler(handler)
    return opener
