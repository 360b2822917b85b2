"""The messages of Web Push, by which a browser hears of challenges and turns while it is away."""

from typing import Annotated

from msgspec import Meta

from ketting.protocol.replies import Reply
from ketting.protocol.requests import Request

Endpoint = Annotated[str, Meta(max_length=2000)]


class GetPushKey(Request):
    """Ask for the key with which a browser subscribes at its push service."""

    reply = "push_key"


class PushKey(Reply):
    """The server's `applicationServerKey`. It never changes."""

    key: str  # in base64url


class SubscribePush(Request):
    """Have your challenges, slow turns and near deadlines pushed to a browser, yours alone."""

    reply = "ok"

    endpoint: Endpoint
    p256dh: str  # in base64url, as `PushSubscription.toJSON` gives it
    auth: str  # likewise
    token: str  # your own; the subscription ends when that is reset
    language: Annotated[str, Meta(pattern="^[a-z]{2}$", max_length=2)] = "en"


class UnsubscribePush(Request):
    """Push nothing more to a browser, whoever subscribed it."""

    reply = "ok"

    endpoint: Endpoint
