"""Builds a web page as one HTML file, with its markup, styles, script and data."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files

import orjson

_IMPORT = re.compile(r'^@?import (?:{[^}]*} from )?"\./([\w.]+)";\n', re.MULTILINE)


def build_page(name: str, title: str, data: object) -> str:
    parts = {
        "title": escape(title),
        "policy": content_security_policy(name),
        "style": _bundle(f"{name}.css"),
        "script": _bundle(f"{name}.js"),
        # Escaping < stops text in the data from ending its element or starting a comment.
        "data": orjson.dumps(data).decode().replace("<", "\\u003c"),
    }
    markup = _asset("page.html").replace("{{body}}\n", _asset(f"{name}.html"))
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], markup)


@cache
def content_security_policy(name: str) -> str:
    """A policy that allows only the page's own script and styles, and no other origin."""
    script_hash, style_hash = (
        b64encode(sha256(_bundle(f"{name}.{kind}").encode()).digest()).decode()
        for kind in ("js", "css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


@cache
def _bundle(name: str) -> str:
    """Join a file and everything it imports, so that the page needs no other file."""
    text = "".join(
        _IMPORT.sub("", _asset(part)) for part in dict.fromkeys(_files_in_import_order(name))
    )
    return re.sub(r"^export ", "", text, flags=re.MULTILINE)


def _files_in_import_order(name: str) -> list[str]:
    return [
        *(
            part
            for imported in _IMPORT.findall(_asset(name))
            for part in _files_in_import_order(imported)
        ),
        name,
    ]


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
