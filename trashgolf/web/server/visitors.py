"""How the server recognises a browser.

A browser keeps a secret in a cookie. The hash of that secret is its browser id.
"""

import secrets
from hashlib import sha256
from typing import NamedTuple


class Visitor(NamedTuple):
    """The hashes of the secrets in a browser's cookies. The host cookie is no longer issued."""

    browser_id: str
    host_cookie_id: str


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def hash_secret(secret: str) -> str:
    """Only this hash is stored, so reading the files does not reveal a seat's secret."""
    return sha256(secret.encode()).hexdigest()
