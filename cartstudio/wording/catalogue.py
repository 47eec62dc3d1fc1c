"""The calls through which all text for the user passes. Babel finds the sentences by them.

A text is whole, and names its places: `_("There is no sheet called {name}.", name=quoted(name))`.
What fills a place is never read as a template, so the user's own braces are safe.
"""

from numbers import Integral

from cartstudio.wording.language import in_use
from cartstudio.wording.numbers import whole


def _(text: str, /, **places: object) -> str:
    """Return the text in the user's language. A whole number in a place is written as a count."""
    return filled(in_use().translations.gettext(text), places)


def ngettext(one: str, many: str, count: int, /, **places: object) -> str:
    """Return the form of the text that suits the count, which fills the place `{count}`."""
    text = in_use().translations.ngettext(one, many, int(count))
    return filled(text, {"count": count, **places})


def pgettext(context: str, text: str, /, **places: object) -> str:
    """As `_`, for a short text that has several meanings. The context tells the translator."""
    return filled(in_use().translations.pgettext(context, text), places)


def npgettext(context: str, one: str, many: str, count: int, /, **places: object) -> str:
    """Translate as `ngettext` does, with a context for the translator."""
    text = in_use().translations.npgettext(context, one, many, int(count))
    return filled(text, {"count": count, **places})


def filled(text: str, places: dict[str, object]) -> str:
    written = {
        name: whole(int(value)) if isinstance(value, Integral) else value
        for name, value in places.items()
    }
    return text.format_map(written)
