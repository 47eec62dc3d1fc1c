"""The language that sentences are in, and the region whose way of writing numbers they follow."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

TRANSLATIONS = Path(__file__).parent / "locale"
SOURCE_LANGUAGE = "en_GB"


@dataclass(frozen=True)
class Language:
    """The code and the region are locale names, such as `pl` and `pl_PL`."""

    code: str = SOURCE_LANGUAGE
    region: str = ""  # With none, numbers are as in English, and dates as in 2024-12-31.
    folder: Path = TRANSLATIONS

    @cached_property
    def translations(self) -> gettext.NullTranslations:
        """A sentence that has no translation stays in English."""
        try:
            with (self.folder / f"{self.code}.mo").open("rb") as file:
                return gettext.GNUTranslations(file)
        except FileNotFoundError:
            return gettext.NullTranslations()

    @cached_property
    def grammar(self) -> "Locale":
        """Return the locale that joins lists, quotes names and spells months."""
        return _locale(self.code)

    @cached_property
    def tag(self) -> str:
        """Name the language as documents name it, with its usual country: `pl-PL`."""
        from babel.core import get_global

        usual = get_global("likely_subtags").get(self.code, self.code).split("_")
        return "-".join(dict.fromkeys([usual[0], usual[-1]]))

    @cached_property
    def numbers(self) -> "Locale":
        """Return the locale that writes numbers and percentages."""
        return _locale(self.region or SOURCE_LANGUAGE)


_ENGLISH = _in_use = Language()
_is_for_scripts = ContextVar("is_for_scripts", default=False)


def in_use() -> Language:
    return _ENGLISH if _is_for_scripts.get() else _in_use


@contextmanager
def in_english() -> Iterator[None]:
    """Switch to English for JSON and SQL, which scripts read. Other threads keep their language."""
    token = _is_for_scripts.set(True)
    try:
        yield
    finally:
        _is_for_scripts.reset(token)


def use(language: Language) -> None:
    global _in_use
    _in_use = language


def _locale(name: str) -> "Locale":
    # Babel loads on first use, so that the window's first paint does not wait for it.
    from babel import Locale, UnknownLocaleError

    # A system may pair any language with any country. The country then says how to write numbers.
    language, _, country = name.partition("_")
    with suppress(UnknownLocaleError):
        return Locale(language, country or None)
    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(f"und_{country}" if country else language)
    return Locale.parse(SOURCE_LANGUAGE)
