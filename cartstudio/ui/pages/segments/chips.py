"""A segment's conditions as a name and a bold value each, flowing over as many lines as needed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cartstudio.diagram.text import one_line, width_of, wrap_whole

_BETWEEN_CHIPS = 14
_WITHIN_A_CHIP = 4


class Run(NamedTuple):
    """Words in one weight, at their place."""

    x: float
    line: int
    text: str
    is_value: bool


def flow(chips: Sequence[tuple[str, str]], width: float, size: int) -> list[Run]:
    """A chip is broken only if it is too long for a line of its own."""
    runs: list[Run] = []
    x = 0.0
    line = 0
    for name, value in chips:
        parts = [(one_line(text), bold) for text, bold in ((name, False), (value, True)) if text]
        length = sum(width_of(text, size, bold) + _WITHIN_A_CHIP for text, bold in parts)
        if x and length <= width < x + length:
            x = 0
            line += 1
        for text, bold in parts:
            for piece in _pieces(text, x + length <= width, width, size, bold):
                reach = width_of(piece, size, bold)
                if x and x + reach > width:
                    x = 0
                    line += 1
                runs.append(Run(x, line, piece, bold))
                x += reach + _WITHIN_A_CHIP
        x += _BETWEEN_CHIPS - _WITHIN_A_CHIP
    return runs


def _pieces(text: str, fits: bool, width: float, size: int, bold: bool) -> Iterator[str]:
    for word in [text] if fits else text.split():
        if width_of(word, size, bold) <= width:
            yield word
        else:
            yield from wrap_whole(word, width, size, bold)
