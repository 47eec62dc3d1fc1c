"""What a tree's boxes say, fitted to a width and worked out once each."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import ClassVar, NamedTuple

import numpy as np

from cartstudio.diagram.text import (
    SMALL,
    elide,
    one_line,
    width_of,
    wrap,
    wrap_keeping_end,
    wrap_whole,
)
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.branches import Branch
from cartstudio.wording.branches import branch_pieces, complement, first_and_rest
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import ROW_WORDS, RowWords, column_name, row_words
from cartstudio.wording.numbers import whole
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.questions import Question, yes_or_no
from cartstudio.wording.values import share_of_class, sought_name

SPACE = 4.0  # This is the gap between the runs of a line.
WIDEST_LABEL = 184.0  # This limits the label on a branch of the classic picture.
_MOST_VALUES = 5
_MOST_TALLIED = 3  # A box counts at most so many classes.
_LONGEST_QUESTION = 60  # This is in characters.
_WIDEST_WORD = 128.0  # A box widens this far rather than break a word.
_WIDEST_WHOLE_WORD = 240.0
_REMEMBERED = 10_000  # The next size of a tree says nearly the same.
_WORD = re.compile(r"(?:[≤≥<>] )?\S+")  # A sign belongs with the number or date after it.


class Run(NamedTuple):
    text: str
    bold: bool = False


Line = tuple[Run, ...]
Pieces = tuple[str, ...]  # These are the words on a branch, parted where a line may best end.


@lru_cache(maxsize=_REMEMBERED)
def line_width(line: Line) -> float:
    return max(sum(width_of(run.text, SMALL, run.bold) + SPACE for run in line) - SPACE, 0.0)


@dataclass(frozen=True)
class Room:
    """The room for a condition. Its values get `list_lines`, unless a single one needs more."""

    width: float
    list_lines: int = 2
    most_lines: int = 6


@dataclass
class Wording:
    tree: Tree
    focus: int | None = None  # This is the class that is looked for.
    with_ranks: bool = False
    rows: RowWords = field(default_factory=lambda: ROW_WORDS["row"])
    widest_class: ClassVar[float] = 130.0
    counts_splits: ClassVar[bool] = False  # A split gives its rows, as a leaf does.

    def __post_init__(self) -> None:
        has_ranking = self.tree.node_value.ranking(self.tree.leaves[:1], self.focus) is not None
        self.is_ranked = self.with_ranks and has_ranking
        self.names_classes = not has_ranking
        self._words = words_for(self.tree, self.rows)
        self.shows_mix = bool(self.tree.node_value.mix(0))  # Every box then has a bar of classes.
        self._questions: dict[int, Question | None] = {}
        self._branches: dict[int, Branch] = {}
        self._branch_texts: dict[int, tuple[Pieces, ...]] = {}
        self._conditions: dict[tuple[int, Room], list[Line]] = {}
        self._extents: dict[Room, dict[int, tuple[float, int]]] = {}
        self._figures: dict[int, Line] = {}

    @classmethod
    def of(cls, project: Project, with_ranks: bool = False) -> "Wording":
        return cls(project.tree, project.looking_for, with_ranks, row_words(project))

    def branch(self, node: int) -> Branch:
        if node not in self._branches:
            self._branches[node] = Branch.to(self.tree, node)
        return self._branches[node]

    def name(self, node: int) -> str:
        """Return a leaf's answer, or the column that a split asks about."""
        if self.tree.is_leaf[node]:
            return self._words.answer(node)
        return column_name(self.tree, self.tree.schema.columns[self.tree.column_at[node]].name)

    def mark(self, node: int) -> int | None:
        """Return the class whose mark stands before a leaf's name, if the leaf names one."""
        if self.names_classes and self.tree.is_leaf[node]:
            return int(self.tree.class_value.prediction[node])
        return None

    # The classic picture

    def title(self, node: int) -> str:
        if self.tree.is_leaf[node] and self.tree.rows[node]:
            return self._words.box_title(node, self.focus)
        question = self._question(node)
        return question.text if question else self.name(node)

    def tally(self, node: int) -> list[tuple[int, str]]:
        """Return each class in a split and its rows, if they are few and the rows count alike."""
        if not self.names_classes or self.tree.is_leaf[node] or self._words.weighing_note():
            return []
        counts = self.tree.counts[node]
        present = np.flatnonzero(counts).tolist()
        if len(present) > _MOST_TALLIED:
            return []
        return [(number, whole(int(counts[number]))) for number in present]

    def _question(self, node: int) -> Question | None:
        if node not in self._questions:
            question = yes_or_no(self.tree, node)
            is_brief = question and len(question.text) <= _LONGEST_QUESTION
            self._questions[node] = question if is_brief else None
        return self._questions[node]

    def footer(self, node: int) -> str:
        return self._words.box_footer(node, self.focus) if self.tree.rows[node] else _("no rows")

    def label(self, node: int) -> str:
        """Return the fullest words that fit on a branch or, failing that, the briefest."""
        if question := self._question(int(self.tree.parent[node])):
            return question.answers[node]
        texts = list(map(" ".join, self._texts(node)))
        return next((text for text in texts if width_of(text, SMALL) <= WIDEST_LABEL), texts[-1])

    # Compact boxes

    def figure(self, node: int) -> Line:
        """Return a leaf's `87% Yes of 238`, `Gentoo 97% of 123` or mean.

        A split has less, or nothing.
        """
        if node not in self._figures:
            self._figures[node] = self._figure(node)
        return self._figures[node]

    def condition(self, node: int, room: Room) -> list[Line]:
        """Return the column, and in bold the values that lead to a node."""
        if (node, room) not in self._conditions:
            self._conditions[node, room] = self._condition(node, room)
        return self._conditions[node, room]

    def extents(self, nodes: list[int], room: Room) -> Floats:
        """Measure the width of each node's condition, and how many lines it takes."""
        known = self._extents.setdefault(room, {})
        for node in nodes:
            if node not in known:
                lines = self.condition(node, room)
                known[node] = max(map(line_width, lines)), len(lines)
        return np.array([known[node] for node in nodes]).reshape(-1, 2)

    def _figure(self, node: int) -> Line:
        def fitted(name: str) -> str:
            return elide(name, self.widest_class, SMALL, True)

        bold, plain = self._words.box_figure(node, self.focus, fitted)
        is_split = not self.tree.is_leaf[node]
        if bold and self.focus is not None and not (is_split and node):
            bold = share_of_class(bold, fitted(sought_name(self.tree.schema.target, self.focus)))
        if is_split and not self.counts_splits:
            return (Run(bold),) if bold else ()
        return (Run(bold, True), Run(plain)) if bold else (Run(plain),)

    def _condition(self, node: int, room: Room) -> list[Line]:
        if node == 0:
            # A root that has no figure gives its count here, as "All rows" would only repeat it.
            return [(Run(self.rows.all if self.figure(0) else self._words.counted(0), True),)]
        name = one_line(self.name(int(self.tree.parent[node])))
        texts = self._texts(node)
        branch = self.branch(node)
        # A long list is cut in any room, and a complement is as true as its list.
        preferred = texts[:-1] if len(branch.values) > _MOST_VALUES else texts[:1]
        if room.list_lines == 1 and (others := complement(branch)):
            preferred = (texts[0], (others,))
        lines, width, is_whole = _fitted(name, texts, preferred, room)
        cut = [] if is_whole else self._cut(node, width, room.most_lines - len(lines))
        return [*lines, *((Run(line, True),) for line in cut)]

    def _cut(self, node: int, width: float, most: int) -> list[str]:
        """A value too long for any box loses the start that it shares with its siblings, and
        then its end. The count of the rest stays, and no sibling reads the same."""
        siblings = self.tree.children(int(self.tree.parent[node]))
        firsts = {each: first_and_rest(self.branch(each))[0] for each in siblings}
        low = min(firsts.values())
        shared = low[: sum(takewhile(bool, map(eq, low, max(firsts.values()))))]
        start = max(shared.rfind(" ") + 1, len(shared) - 12)
        ends = {each: f"…{first[start:]}" if start else first for each, first in firsts.items()}
        rest = first_and_rest(self.branch(node))[1]
        lines = wrap(ends[node], width, SMALL, True, max(most - 1, 1))
        kept = ends[node][: sum(map(len, lines)) - 1]
        if lines[-1].endswith("…") and sum(end.startswith(kept) for end in ends.values()) > 1:
            rest = f"({siblings.index(node) + 1}) {rest}".strip()
        return [*lines, elide(rest, width, SMALL, True)] if rest else lines

    def _texts(self, node: int) -> tuple[Pieces, ...]:
        """Return the ways to word a branch, from the fullest to the briefest."""
        if node not in self._branch_texts:
            branch = self.branch(node)
            counts = range(min(max(len(branch.values), 1), _MOST_VALUES), 0, -1)
            texts = (_pieces(branch, shown) for shown in counts)
            self._branch_texts[node] = tuple(dict.fromkeys(texts))
        return self._branch_texts[node]


class WholeWording(Wording):
    """For print, where nobody can point at a box for the rest: a box grows to hold it all."""

    widest_class = 2000.0  # This is wider than any page.
    counts_splits = True

    def _condition(self, node: int, room: Room) -> list[Line]:
        if node == 0:
            return super()._condition(node, room)
        name = one_line(self.name(int(self.tree.parent[node])))
        pieces = _pieces(self.branch(node))
        text = " ".join(pieces)
        longest = max(width_of(word, SMALL, True) for word in _WORD.findall(f"{name} {text}"))
        width = max(room.width, min(longest + 1, _WIDEST_WHOLE_WORD))
        lines: list[Line] = [(Run(line),) for line in wrap_whole(name, width, SMALL)]
        if line_width(beside := (*lines[-1], Run(text, True))) <= width:
            return [*lines[:-1], beside]
        return [*lines, *((Run(line, True),) for line in _whole(pieces, width, len(text)))]


def _pieces(branch: Branch, shown: int | None = None) -> Pieces:
    return tuple(map(one_line, branch_pieces(branch, shown)))


@lru_cache(maxsize=_REMEMBERED)
def _fitted(
    name: str, texts: tuple[Pieces, ...], preferred: tuple[Pieces, ...], room: Room
) -> tuple[tuple[Line, ...], float, bool]:
    """Return a condition's lines, their width, and whether they hold a text as well as the name."""
    parts = _WORD.findall(f"{name[:200]} {' '.join(texts[-1])[:200]}")
    longest = max((width_of(part, SMALL, part not in name) for part in parts), default=0)
    width = max(room.width, min(longest + 1, _WIDEST_WORD))
    head = wrap_keeping_end(name, width, SMALL, room.most_lines // 2)
    above = tuple((Run(line),) for line in head)
    beside = width - width_of(head[-1], SMALL) - SPACE
    spare = room.most_lines - len(head)
    for text in map(" ".join, preferred):
        if width_of(text, SMALL, True) <= beside:
            return (*above[:-1], (*above[-1], Run(text, True))), width, True
    for pieces in texts:
        text = " ".join(pieces)
        if width_of(text, SMALL, True) <= beside:
            return (*above[:-1], (*above[-1], Run(text, True))), width, True
        most = spare if pieces == texts[-1] else min(room.list_lines, spare)
        if lines := _whole(pieces, width, most):
            return (*above, *((Run(line, True),) for line in lines)), width, True
    return above, width, False


def _whole(pieces: Pieces, width: float, most: int) -> list[str]:
    """Return the lines of a bold text; none if it would have to be cut."""
    text = " ".join(pieces)
    if len(text) > most * width or width_of(text, SMALL, True) > most * width:
        return []
    lines = list[str]()
    for piece in pieces:
        if lines and width_of(f"{lines[-1]} {piece}", SMALL, True) <= width:
            lines[-1] += f" {piece}"
        else:
            lines += wrap(piece, width, SMALL, True, most + 1)
    if len(lines) > most:  # Breaking inside a value may save a line.
        lines = wrap(text, width, SMALL, True, most + 1)
    return lines if len(lines) <= most else []
