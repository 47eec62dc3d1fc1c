"""What was guessed, left out or decided, kept as facts and worded only when it is shown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from cartstudio.words import named

Remedy = TypeVar("Remedy", covariant=True)

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# The placeholders for marks and codes of blanks, for units, and for classes.
_GENERAL_CELLS = ("cells", "markers", "codes", "unit", "units", "common", "rare", "classes")


@dataclass(frozen=True)
class Notice(Generic[Remedy]):
    """`str()` gives the sentence: `Notice("{column} is blank in {rows}.", "Age", {"rows": …})`.

    The template holds only our own words. Any text of the user's goes in `facts` or `cells`.
    """

    template: str
    column: str = ""  # the one that it is about, if any; `{column}` quotes it
    facts: Mapping[str, str] = field(default_factory=dict)
    cells: Mapping[str, str] = field(default_factory=dict)  # facts that show what a cell holds
    remedy_label: str = ""
    remedy: Remedy | None = None  # the import options or settings that would decide otherwise
    set_aside: bool = False  # whether the column is left out of growing because of this

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        # Not str.format: a template may come from a project file, and must not reach attributes.
        known = {"column": named(self.column), **self.facts, **self.cells}
        return _PLACEHOLDER.sub(lambda found: known.get(found[1], found[0]), self.template)

    def without_cells(self) -> "Notice[Remedy]":
        return replace(self, cells=dict.fromkeys(self.cells, "“…”"))

    def without_examples(self) -> "Notice[Remedy]":
        """It keeps only the cells that are no row's own, such as a mark for a blank."""
        general = {name: text for name, text in self.cells.items() if name in _GENERAL_CELLS}
        return replace(self, cells={**self.without_cells().cells, **general})
