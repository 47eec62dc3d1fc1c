"""HTML in which any plain string is text, and the frame of a page that can reach no network."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from html import escape
from importlib.resources import files

from cartstudio.diagram.text import one_line
from cartstudio.diagram.theme import LIGHT
from cartstudio.wording.language import in_use

_EMPTY_TAGS = ("input", "meta")


class Markup(str):
    """HTML that `tag` has made, and will not escape again."""


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """Return an element, named as `div` or `div.one.two`. `data_x` is written `data-x`.

    An attribute that is None or False is left out."""
    name, *classes = name.split(".")
    given = {"class": " ".join(classes) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{"" if value is True else _quoted(str(value))}"'
        for key, value in given.items()
        if value is not None and value is not False
    )
    if name in _EMPTY_TAGS:
        return Markup(f"<{name}{written}>")
    inner = (each if isinstance(each, Markup) else escape(one_line(each)) for each in children)
    return Markup(f"<{name}{written}>{''.join(inner)}</{name}>")


def _quoted(text: str) -> str:
    """A browser would change a bare carriage return, and a column's name must stay exact."""
    return escape(text).replace("\r", "&#13;")


def shipped(name: str) -> str:
    """Return the text of a script or a style sheet in this package."""
    return files("cartstudio.export.web").joinpath(name).read_text(encoding="utf-8")


# Not translated: this is HTML.
def document(title: str, body: Sequence[str], style: str, scripts: Sequence[str] = ()) -> str:
    """Return a whole page.

    Its policy lets the browser run these scripts alone, and fetch nothing.
    """
    hashes = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    allowed = " ".join(f"'sha256-{each.decode()}'" for each in hashes) or "'none'"
    policy = (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "base-uri 'none'; form-action 'none'"
    )
    colours = " ".join(f"--{name}: {colour};" for name, colour in asdict(LIGHT).items())
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(f":root {{ {colours} }}\n{shipped('base.css')}{shipped(style)}")),
    )
    content = tag("body", *body, *(tag("script", Markup(each)) for each in scripts))
    return f"<!DOCTYPE html>\n{tag('html', head, content, lang=in_use().grammar.language)}\n"
