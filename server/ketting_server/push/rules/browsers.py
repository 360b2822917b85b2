"""A subscribed browser. Its endpoint is a user's word, so only known services are believed."""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Collection
from typing import NamedTuple

from ketting.protocol import Code, Refused
from ketting.reasons import Reason

# Of Chrome and its kin, Firefox, Safari and Edge. One with a dot in front is a suffix.
_SERVICES = (
    *("fcm.googleapis.com", "jmt17.google.com", "updates.push.services.mozilla.com"),
    *(".push.apple.com", ".notify.windows.com"),
)
_ENDPOINT = re.compile(r"(https?://[^/]+)/[\w.~:/?=&%+-]*", re.ASCII)
_HOST_ALONE = re.compile(r"https://((?:[a-z0-9-]{1,63}\.){1,5}[a-z]+)")


class Browser(NamedTuple):
    endpoint: str
    p256dh: str
    auth: str
    language: str


def service_of(endpoint: str, own_services: Collection[str]) -> str | None:
    """The push service that an endpoint belongs to: a browser's, or an origin of the operator's."""
    if (origin := origin_of(endpoint)) in own_services:
        return origin
    host = found[1] if (found := _HOST_ALONE.fullmatch(origin)) else ""
    return next(
        (it for it in _SERVICES if host == it or (it[0] == "." and host.endswith(it))), None
    )


def origin_of(endpoint: str) -> str:
    return found[1] if (found := _ENDPOINT.fullmatch(endpoint)) else ""


def check(browser: Browser, own_services: Collection[str]) -> None:
    if not service_of(browser.endpoint, own_services):
        raise Refused(Code.BAD_SETTINGS, Reason.UNKNOWN_PUSH_SERVICE())
    if not re.fullmatch(r"B[\w-]{86}=?", browser.p256dh, re.ASCII):
        raise Refused(Code.BAD_SETTINGS, "`p256dh` is a P-256 point of 65 bytes, in base64url")
    if not re.fullmatch(r"[\w-]{22}(==)?", browser.auth, re.ASCII):
        raise Refused(Code.BAD_SETTINGS, "`auth` is 16 bytes, in base64url")


def to_text(data: bytes) -> str:
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def to_bytes(text: str) -> bytes:
    return urlsafe_b64decode(f"{text}==")
