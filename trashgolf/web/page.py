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
    """Build the page from the assets called `name`. Its script reads `data`, as JSON."""
    placeholder_values = {
        "title": escape(title),
        "policy": content_security_policy(name),
        "style": _bundle(f"{name}.css"),
        "script": _bundle(f"{name}.js"),
        # Escaping < stops text in the data from ending its element or starting a comment.
        "data": orjson.dumps(data).decode().replace("<", "\\u003c"),
    }
    markup = _read_asset("page.html").replace("{{body}}\n", _read_asset(f"{name}.html"))
    return re.sub(r"\{\{(\w+)\}\}", lambda match: placeholder_values[match[1]], markup)


@cache
def content_security_policy(name: str) -> str:
    """A policy that allows only the page's own script and styles, and no other origin."""
    script_hash, style_hash = (
        b64encode(sha256(_bundle(f"{name}.{extension}").encode()).digest()).decode()
        for extension in ("js", "css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script_hash}'; style-src 'sha256-{style_hash}'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )


@cache
def _bundle(name: str) -> str:
    """Join a file and everything it imports, so that the page needs no other file."""
    unique_file_names = dict.fromkeys(_files_in_import_order(name))
    text = "".join(_IMPORT.sub("", _read_asset(file_name)) for file_name in unique_file_names)
    return re.sub(r"^export ", "", text, flags=re.MULTILINE)


def _files_in_import_order(name: str) -> list[str]:
    file_names = []
    for imported in _IMPORT.findall(_read_asset(name)):
        file_names += _files_in_import_order(imported)
    return [*file_names, name]


@cache
def _read_asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")
