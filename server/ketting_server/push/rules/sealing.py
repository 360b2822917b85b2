"""Encrypting a push for one browser (RFC 8291), and signing as its sender (RFC 8292).

This is loaded only once somebody wants pushes. pywebpush does the same, but needs http-ece, which
has no wheel.
"""

import json
import secrets
from functools import lru_cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from ketting_server.push.rules.browsers import Browser, to_bytes, to_text

_CURVE = ec.SECP256R1()
_RECORD_BYTES = 4096
_LAST_RECORD = b"\2"


def new_key() -> tuple[str, str]:
    """A private key and its public one."""
    key = ec.generate_private_key(_CURVE)
    return to_text(key.private_numbers().private_value.to_bytes(32)), to_text(_point(key))


def encrypt(message: bytes, browser: Browser) -> bytes:
    """Raises `ValueError` if the browser's key is not on the curve."""
    return encrypt_with(message, browser, new_key()[0], secrets.token_bytes(16))


def encrypt_with(message: bytes, browser: Browser, private: str, salt: bytes) -> bytes:
    """As `encrypt`, with a key and a salt that must serve only once."""
    key, theirs = _load(private), to_bytes(browser.p256dh)
    ours = _point(key)
    shared = key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, theirs))
    info = b"WebPush: info\0" + theirs + ours
    secret = HKDF(SHA256(), 32, to_bytes(browser.auth), info).derive(shared)
    cipher = AESGCM(HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret))
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
    header = salt + _RECORD_BYTES.to_bytes(4) + len(ours).to_bytes(1) + ours
    record: bytes = cipher.encrypt(nonce, message + _LAST_RECORD, None)
    return header + record


@lru_cache(maxsize=64)  # Apple asks for no more than one new token an hour
def authorization(private: str, origin: str, contact: str, expires_at: int) -> str:
    key = _load(private)
    parts = ({"typ": "JWT", "alg": "ES256"}, {"aud": origin, "exp": expires_at, "sub": contact})
    signed = ".".join(to_text(json.dumps(part).encode()) for part in parts)
    r, s = decode_dss_signature(key.sign(signed.encode(), ec.ECDSA(SHA256())))
    signature = to_text(r.to_bytes(32) + s.to_bytes(32))
    return f"vapid t={signed}.{signature}, k={to_text(_point(key))}"


def _load(private: str) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int.from_bytes(to_bytes(private)), _CURVE)


def _point(key: ec.EllipticCurvePrivateKey) -> bytes:
    point: bytes = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return point
