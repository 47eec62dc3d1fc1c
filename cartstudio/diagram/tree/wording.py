"""What a tree's boxes say, fitted to a width and worked out once each."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from cartstudio import words
from cartstudio.diagram.class_words import before_figure, share_of_class
from cartstudio.diagram.text import SMALL, elide, one_line, width_of, wrap, wrap_whole
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.branches import Branch
from cartstudio.tree.explain.rules import answer_at

SPACE = 4.0  # between the runs of a line
WIDEST_LABEL = 184.0  # on a branch of the classic picture
_MOST_VALUES = 5
_WIDEST_WORD = 128.0  # a box widens this far rather than break a word
_WIDEST_WHOLE_WORD = 240.0
_REMEMBERED = 10_000  # the next size of a tree says nearly the same
_BETWEEN_VALUES = re.compile(r"(?<=,) | (?=\+[\d,]+ more|or blank|or other)")


class Run(NamedTuple):
    text: str
    bold: bool = False


Line = tuple[Run, ...]


@lru_cache(maxsize=_REMEMBERED)
def line_width(line: Line) -> float:
    return sum(width_of(run.text, SMALL, run.bold) + SPACE for run in line) - SPACE


@dataclass(frozen=True)
class Room:
    """For a condition. Its values get `list_lines`, unless a single one needs more."""

    width: float
    list_lines: int = 2
    most_lines: int = 6


class Wording:
    widest_class = 130.0

    def __init__(self, tree: Tree, focus: int | None = None) -> None:
        self.tree = tree
        self.focus = focus
        self.is_number = tree.schema.target.is_number
        self.is_ranked = self.is_number or focus is not None
        self._branches: dict[int, Branch] = {}
        self._branch_texts: dict[int, tuple[str, ...]] = {}
        self._conditions: dict[tuple[int, Room], list[Line]] = {}
        self._extents: dict[Room, dict[int, tuple[float, int]]] = {}
        self._figures: dict[int, Line] = {}

    def branch(self, node: int) -> Branch:
        if node not in self._branches:
            self._branches[node] = Branch.to(self.tree, node)
        return self._branches[node]

    def name(self, node: int) -> str:
        """A leaf's answer, or the column that a split asks about."""
        if self.tree.is_leaf[node]:
            return answer_at(self.tree, node)
        return self.tree.schema.columns[int(self.tree.column_at[node])].name

    # The classic picture

    def title(self, node: int) -> str:
        if self.focus is None or not self.tree.is_leaf[node] or not self.tree.rows[node]:
            return self.name(node)
        return share_of_class(self._share(node), self.tree.schema.target.names[self.focus])

    def footer(self, node: int) -> str:
        count = int(self.tree.rows[node])
        rows = words.count(count, "row")
        if count == 0:
            return "no rows"
        if self.is_number:
            return rows if self.tree.is_leaf[node] else f"{answer_at(self.tree, node)} · {rows}"
        if self.focus is None:
            return f"{self._share(node)} {self._of} {rows}" if self.tree.is_leaf[node] else rows
        if self.tree.is_leaf[node]:
            return f"{'from' if self.tree.class_value.basis else 'of'} {rows}"
        name = words.shorten(self.tree.schema.target.names[self.focus], 12)
        return f"{share_of_class(self._share(node), name)} {self._of} {count:,}"

    def label(self, node: int) -> str:
        """The fullest that fits on a branch or, failing that, the briefest."""
        texts = self._texts(node)
        return next((text for text in texts if width_of(text, SMALL) <= WIDEST_LABEL), texts[-1])

    # Compact boxes

    def figure(self, node: int) -> Line:
        """`87% of 238`, or a mean and its rows; else a leaf's answer first and a split's rows."""
        if node not in self._figures:
            self._figures[node] = self._figure(node)
        return self._figures[node]

    def condition(self, node: int, room: Room) -> list[Line]:
        """The column, and in bold the values that lead to a node."""
        if (node, room) not in self._conditions:
            self._conditions[node, room] = self._condition(node, room)
        return self._conditions[node, room]

    def extents(self, nodes: list[int], room: Room) -> Floats:
        """By node: the width of its condition, and how many lines that takes."""
        known = self._extents.setdefault(room, {})
        for node in nodes:
            if node not in known:
                lines = self.condition(node, room)
                known[node] = max(map(line_width, lines)), len(lines)
        return np.array([known[node] for node in nodes]).reshape(-1, 2)

    def _figure(self, node: int) -> Line:
        count = int(self.tree.rows[node])
        if self.is_number:
            mean = Run(answer_at(self.tree, node), True)
            return mean, Run(f"· {words.count(count, 'row') if count else 'no rows'}")
        rows = f"{self._of} {count:,}"
        if self.focus is not None:
            return (Run(self._share(node), True), Run(rows)) if count else (Run("no rows"),)
        if not self.tree.is_leaf[node]:
            return (Run(words.count(count, "row")),)
        answer = Run(before_figure(elide(self.name(node), self.widest_class, SMALL, True)), True)
        return answer, Run(f"{self._share(node)} {rows}" if count else "no rows")

    def _condition(self, node: int, room: Room) -> list[Line]:
        if node == 0:
            return [(Run("All rows", True),)]
        name = one_line(self.name(int(self.tree.parent[node])))
        texts = self._texts(node)
        branch = self.branch(node)
        # A long list is cut in any room, and a complement is as true as its list.
        preferred = texts[:-1] if len(branch.values) > _MOST_VALUES else texts[:1]
        if branch.excluded and room.list_lines == 1:
            preferred = (texts[0], branch.complement)
        lines, width, is_whole = _fitted(name, texts, preferred, room)
        cut = [] if is_whole else self._cut(node, width, room.most_lines - len(lines))
        return [*lines, *((Run(line, True),) for line in cut)]

    def _cut(self, node: int, width: float, most: int) -> list[str]:
        """A value too long for any box loses the start that it shares with its siblings, and
        then its end. The count of the rest stays, and no sibling reads the same."""
        siblings = self.tree.children(int(self.tree.parent[node]))
        firsts = {each: "".join(self.branch(each).values[:1]) for each in siblings}
        low = min(firsts.values())
        shared = low[: sum(takewhile(bool, map(eq, low, max(firsts.values()))))]
        start = max(shared.rfind(" ") + 1, len(shared) - 12)
        ends = {each: "…" * bool(start) + first[start:] for each, first in firsts.items()}
        rest = self.branch(node).text(1).removeprefix(firsts[node]).strip()
        lines = wrap(ends[node], width, SMALL, True, max(most - 1, 1))
        kept = ends[node][: sum(map(len, lines)) - 1]
        if lines[-1].endswith("…") and sum(end.startswith(kept) for end in ends.values()) > 1:
            rest = f"({siblings.index(node) + 1}) {rest}".strip()
        return [*lines, elide(rest, width, SMALL, True)] if rest else lines

    def _texts(self, node: int) -> tuple[str, ...]:
        """For a branch, from the fullest to the briefest."""
        if node not in self._branch_texts:
            branch = self.branch(node)
            counts = range(min(max(len(branch.values), 1), _MOST_VALUES), 0, -1)
            texts = (one_line(branch.text(shown)) for shown in counts)
            self._branch_texts[node] = tuple(dict.fromkeys(texts))
        return self._branch_texts[node]

    def _share(self, node: int) -> str:
        value = self.tree.class_value
        shown = int(value.prediction[node]) if self.focus is None else self.focus
        return words.percent(value.shares(node)[shown])

    @property
    def _of(self) -> str:
        """A share by weight or by the user's priors is not one "of" the rows as counted."""
        return "·" if self.tree.class_value.basis else "of"


class WholeWording(Wording):
    """For print, where nobody can point at a box for the rest: a box grows to hold it all."""

    widest_class = 2000.0  # wider than any page

    def _condition(self, node: int, room: Room) -> list[Line]:
        if node == 0:
            return super()._condition(node, room)
        name = one_line(self.name(int(self.tree.parent[node])))
        text = one_line(self.branch(node).text())
        longest = max(width_of(word, SMALL, True) for word in f"{name} {text}".split())
        width = max(room.width, min(longest + 1, _WIDEST_WHOLE_WORD))
        lines: list[Line] = [(Run(line),) for line in wrap_whole(name, width, SMALL)]
        if line_width(beside := (*lines[-1], Run(text, True))) <= width:
            return [*lines[:-1], beside]
        return [*lines, *((Run(line, True),) for line in _whole(text, width, len(text)))]


@lru_cache(maxsize=_REMEMBERED)
def _fitted(
    name: str, texts: tuple[str, ...], preferred: tuple[str, ...], room: Room
) -> tuple[tuple[Line, ...], float, bool]:
    """A condition's lines, their width, and whether they hold a text as well as the name."""
    parts = f"{name[:200]} {texts[-1][:200]}".split()
    longest = max((width_of(part, SMALL, part not in name) for part in parts), default=0)
    width = max(room.width, min(longest + 1, _WIDEST_WORD))
    head = wrap(name, width, SMALL, most_lines=room.most_lines // 2)
    above = tuple((Run(line),) for line in head)
    beside = width - width_of(head[-1], SMALL) - SPACE
    spare = room.most_lines - len(head)
    for text in preferred:
        if width_of(text, SMALL, True) <= beside:
            return (*above[:-1], (*above[-1], Run(text, True))), width, True
    for text in texts:
        if width_of(text, SMALL, True) <= beside:
            return (*above[:-1], (*above[-1], Run(text, True))), width, True
        most = spare if text == texts[-1] else min(room.list_lines, spare)
        if lines := _whole(text, width, most):
            return (*above, *((Run(line, True),) for line in lines)), width, True
    return above, width, False


def _whole(text: str, width: float, most: int) -> list[str]:
    """The lines of a bold text; none if it would have to be cut."""
    if len(text) > most * width or width_of(text, SMALL, True) > most * width:
        return []
    lines = list[str]()
    for piece in _BETWEEN_VALUES.split(text):
        if lines and width_of(f"{lines[-1]} {piece}", SMALL, True) <= width:
            lines[-1] += f" {piece}"
        else:
            lines += wrap(piece, width, SMALL, True, most + 1)
    if len(lines) > most:  # breaking inside a value may save a line
        lines = wrap(text, width, SMALL, True, most + 1)
    return lines if len(lines) <= most else []
