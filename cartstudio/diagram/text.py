"""The typeface, and fitting text to a width."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

FAMILY = "Inter"  # Not translated: it is the name of a typeface.
SMALL = 12  # This is the smallest type in an exported picture, in pixels.
_BREAKING_SPACES = re.compile(r"[^\S\N{NO-BREAK SPACE}]+")


@cache
def load_typeface() -> None:
    for name in ("Inter-Regular.otf", "Inter-SemiBold.otf"):
        data = files("cartstudio.resources").joinpath("fonts", name).read_bytes()
        QFontDatabase.addApplicationFontFromData(data)


def font(size: int, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that it measures the same on every device."""
    load_typeface()
    result = QFont(FAMILY)
    result.setPixelSize(size)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Inter swaps some signs for raised forms by context, which a PDF cannot copy back as text.
    result.setFeature(QFont.Tag("calt"), 0)
    return result


@lru_cache(maxsize=20_000)
def width_of(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


def one_line(text: str) -> str:
    """Without line breaks, or the control characters that XML cannot hold.

    A no-break space stays, as it holds together the thousands of a number, or a number and a unit.
    """
    if text.isprintable():
        return text
    kept = (" " if unicodedata.category(c) in ("Cc", "Cs", "Cn") else c for c in text)
    return _BREAKING_SPACES.sub(" ", "".join(kept)).strip()


def elide(text: str, width: float, size: int, bold: bool = False) -> str:
    text = one_line(text)
    if len(text) < width and width_of(text, size, bold) <= width:
        return text
    return text[: _fitting(text, width - width_of("…", size, bold), size, bold)].rstrip() + "…"


def wrap(text: str, width: float, size: int, bold: bool = False, most_lines: int = 2) -> list[str]:
    """Lines broken after a space or an underscore where possible; the last may be shortened."""
    lines = list[str]()
    rest = one_line(text)
    while len(lines) < most_lines - 1 and (fits := _fitting(rest, width, size, bold)) < len(rest):
        gap = max(rest.rfind(" ", 0, fits + 1), rest.rfind("_", 0, fits)) + 1
        # An early gap wastes a line, but is better than breaking a word that fits on the next.
        saves_word = gap and width_of(rest[gap:].partition(" ")[0], size, bold) <= width
        at = gap if saves_word or gap > fits // 3 else max(fits, 1)
        lines.append(rest[:at].rstrip())
        rest = rest[at:].lstrip()
    return [*lines, elide(rest, width, size, bold)]


def wrap_keeping_end(text: str, width: float, size: int, most_lines: int) -> list[str]:
    """A text that is too long loses its middle, as long questions mostly differ at the end."""
    text = one_line(text)
    lines = wrap(text, width, size, most_lines=most_lines)
    if not lines[-1].endswith("…") or text.endswith(lines[-1]):
        return lines
    start = "… " if most_lines > 1 else elide(text, width / 3, size) + " "
    end = text[len(text) - _fitting(text[::-1], width - width_of(start, size) - 2, size, False) :]
    return [*lines[:-1], start + (end.partition(" ")[2] or end)]


def wrap_whole(text: str, width: float, size: int, bold: bool = False) -> list[str]:
    """Wrap the text into as many lines as it takes."""
    return wrap(text, width, size, bold, most_lines=len(text) + 1)


def _fitting(text: str, width: float, size: int, bold: bool) -> int:
    """Work out how many of the first characters fit."""
    low = 0
    high = min(len(text), int(width))
    while low < high:
        middle = (low + high + 1) // 2
        if width_of(text[:middle], size, bold) <= width:
            low = middle
        else:
            high = middle - 1
    return low
