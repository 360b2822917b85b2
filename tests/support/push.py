"""A push service on loopback, which is also the browsers behind it."""

import hmac
import json
import secrets
import threading
from base64 import urlsafe_b64decode
from collections import defaultdict
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from ketting_server.push import queries
from ketting_server.store.opening import locate
from tests.support.servers import eventually

# The keys of the example in RFC 8291.
SENDER_PRIVATE = "yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw"
SENDER_PUBLIC = (
    "BP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A8"
)
BROWSER_PRIVATE = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94"
BROWSER_KEYS = {
    "p256dh": (
        "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4"
    ),
    "auth": "BTBZMqHH6r4Tts7J_aSIgg",
}


def give_key(server):
    """Spare a server the making of its key."""
    with closing(locate(str(server.db))) as db, db.transaction(write=True):
        queries.keep_key(db, SENDER_PRIVATE, SENDER_PUBLIC)


def unpadded(text):
    return urlsafe_b64decode(text + "==")


def decrypt(body):
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    def derive(salt, secret, info, size):
        return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\0\1", "sha256")[:size]

    salt, sender, record = body[:16], body[21:86], body[86:]
    own = ec.derive_private_key(int.from_bytes(unpadded(BROWSER_PRIVATE)), ec.SECP256R1())
    point = ec.EllipticCurvePublicKey.from_encoded_point(own.curve, sender)
    joint = hmac.digest(unpadded(BROWSER_KEYS["auth"]), own.exchange(ec.ECDH(), point), "sha256")
    info = b"WebPush: info\0" + unpadded(BROWSER_KEYS["p256dh"]) + sender
    secret = hmac.digest(joint, info + b"\1", "sha256")
    cipher = AESGCM(derive(salt, secret, b"Content-Encoding: aes128gcm", 16))
    plain = cipher.decrypt(derive(salt, secret, b"Content-Encoding: nonce", 12), record, None)
    return json.loads(plain.removesuffix(b"\2"))


class Inbox:
    """One subscription."""

    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.posts = []  # each with its headers and its body
        self.answers = []  # statuses with their headers; after these, 201

    @property
    def told(self):
        return [decrypt(body) for _, body in self.posts]

    @property
    def rooms(self):
        return [each["room"] for each in self.told]

    async def gets(self, count):
        await eventually(lambda: len(self.posts) >= count)
        return self.told[count - 1]

    async def subscribe(self, player, **changes):
        fields = {"endpoint": self.endpoint, "token": player.token, **BROWSER_KEYS} | changes
        return await player.ask("subscribe_push", **fields)


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.inboxes = defaultdict(lambda: Inbox(None))  # by path
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def inbox(self):
        path = f"/{secrets.token_hex(8)}"
        return self.inboxes.setdefault(path, Inbox(self.origin + path))

    async def subscribe(self, player, **changes):
        await player.ok("get_push_key")
        inbox = self.inbox()
        assert (await inbox.subscribe(player, **changes))["type"] == "ok"
        return inbox


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        inbox = self.server.inboxes[self.path]
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        inbox.posts.append((self.headers, body))
        self.server.answering.wait()
        status, headers = inbox.answers.pop(0) if inbox.answers else (201, {})
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass
