"""Which language and region to use, from what the user asks for and what the system says."""

import ctypes
import os
import re
import sys
from collections.abc import Iterable

from cartstudio.errors import CartStudioError
from cartstudio.wording import language
from cartstudio.wording.catalogue import _
from cartstudio.wording.language import SOURCE_LANGUAGE, Language
from cartstudio.wording.lists import listing, quoted

VARIABLE = "CARTSTUDIO_LANGUAGE"
ENGLISH = "en"
_LOCALE_NAME = re.compile(r"([a-z]{2,3})(?:_[a-z]{4})?(?:_([a-z]{2}|\d{3}))?(?:[_.@].*)?")
_LONGEST_WINDOWS_LOCALE = 85


def offered() -> list[str]:
    """List the codes of English and of each compiled catalogue."""
    return [ENGLISH, *sorted(path.stem for path in language.TRANSLATIONS.glob("*.mo"))]


def own_name(code: str) -> str:
    """Give what a language calls itself, such as `Polski`."""
    name = Language(code).grammar.get_display_name() or code
    return name[0].upper() + name[1:]


def first_offered(names: Iterable[str]) -> str | None:
    """Find the first language on offer among names such as `pl`, `pl-PL` and `pl_PL.UTF-8`."""
    codes = offered()
    for name in map(locale_name, names):
        for code in (name, name.partition("_")[0]):
            if code in codes:
                return code
    return None


def asked_for(flag: str | None) -> str | None:
    """Give the language that `--language` names or, failing that, the environment does."""
    name = flag or os.environ.get(VARIABLE)
    if not name:
        return None
    if code := first_offered([name]):
        return code
    raise CartStudioError(
        _(
            "CART Studio has no language called {name}. It offers {languages}.",
            name=quoted(name),
            languages=listing([f"{code} ({own_name(code)})" for code in offered()]),
        )
    )


def spoken_in(code: str, region: str) -> Language:
    """With no region, as under the C locale, numbers are written as the language writes them."""
    code = SOURCE_LANGUAGE if code == ENGLISH else code
    return Language(code, region or code, language.TRANSLATIONS)


def system_region() -> str:
    """Give the locale that the system writes numbers in. It is empty if the system names none."""
    for variable in ("LC_ALL", "LC_NUMERIC"):
        if name := os.environ.get(variable):
            return locale_name(name)
    if sys.platform == "win32":
        found = ctypes.create_unicode_buffer(_LONGEST_WINDOWS_LOCALE)
        ctypes.windll.kernel32.GetUserDefaultLocaleName(found, len(found))
        return locale_name(found.value)
    return locale_name(os.environ.get("LANG", ""))


def locale_name(text: str) -> str:
    """Turn `pl-PL` or `pl_PL.UTF-8` into `pl_PL`. The result is empty for `C` and `POSIX`."""
    found = _LOCALE_NAME.fullmatch(text.strip().lower().replace("-", "_"))
    if found is None:
        return ""
    return f"{found[1]}_{found[2].upper()}" if found[2] else found[1]
