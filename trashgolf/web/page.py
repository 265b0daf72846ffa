"""A web page in one piece: its markup, styles, script and data."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files

import orjson

_IMPORT = re.compile(r'^@?import (?:{[^}]*} from )?"\./([\w.]+)";\n', re.MULTILINE)


def page(name: str, title: str, data: object) -> str:
    parts = {
        "title": escape(title),
        "policy": policy(name),
        "style": _joined(f"{name}.css"),
        "script": _joined(f"{name}.js"),
        # No text within the data can end its element, or start a comment.
        "data": orjson.dumps(data).decode().replace("<", "\\u003c"),
    }
    markup = _asset("page.html").replace("{{body}}\n", _asset(f"{name}.html"))
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], markup)


@cache
def policy(name: str) -> str:
    """The page may use its own script and styles, and nothing from another origin."""
    script, style = (
        b64encode(sha256(_joined(f"{name}.{kind}").encode()).digest()).decode()
        for kind in ("js", "css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


@cache
def _joined(name: str) -> str:
    """A file after all that it imports, since a page that is mailed can load no others."""
    text = "".join(_IMPORT.sub("", _asset(part)) for part in dict.fromkeys(_parts(name)))
    return re.sub(r"^export ", "", text, flags=re.MULTILINE)


def _parts(name: str) -> list[str]:
    return [*(part for used in _IMPORT.findall(_asset(name)) for part in _parts(used)), name]


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
