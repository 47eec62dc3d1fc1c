"""What was guessed, left out or decided, kept as facts and worded only when it is shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from cartstudio.messages import Message, plain

Remedy = TypeVar("Remedy", covariant=True)

# The kind of every notice from a project of version 1 or 2, which saved its notices in English.
SAVED_TEXT = "projects.saved_text"
# Cells under these names are no row's own: they are marks and codes of blanks, units or classes.
_GENERAL_CELLS = ("cells", "markers", "codes", "unit", "units", "common", "rare", "classes")


@dataclass(frozen=True)
class Notice(Generic[Remedy]):
    """A `Message` that is kept with a table or a tree, and may offer a way to decide otherwise.

    The column, the facts and the cells all fill the places of its sentence, which `str()` gives.
    Projects save notices, so a kind keeps the names and the types of its facts once it is released.
    """

    kind: str
    column: str = ""  # The column that it is about, if any.
    facts: Mapping[str, Any] = field(default_factory=dict)
    # The facts that show what a cell holds. One that is withheld is None.
    cells: Mapping[str, Any] = field(default_factory=dict)
    remedy_label: Message | None = None  # The text of the button that applies the remedy.
    remedy: Remedy | None = None  # The import options or settings that would decide otherwise.
    set_aside: bool = False  # Whether the column is left out of growing because of this.

    def __post_init__(self) -> None:
        object.__setattr__(self, "facts", plain(self.facts))
        object.__setattr__(self, "cells", plain(self.cells))

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        facts = {"column": self.column, **self.facts, **self.cells}
        return str(Message(self.kind, facts))

    @property
    def remedy_text(self) -> str:
        return str(self.remedy_label or "")

    @property
    def likeness(self) -> str:
        """This is equal for notices that say the same thing of different columns."""
        return str(self.facts["template"]) if self.kind == SAVED_TEXT else self.kind

    def without_cells(self) -> "Notice[Remedy]":
        return replace(self, cells=dict.fromkeys(self.cells))

    def without_examples(self) -> "Notice[Remedy]":
        """Return the notice with only the cells that are no row's own, such as a mark for a
        blank.
        """
        general = {name: cell for name, cell in self.cells.items() if name in _GENERAL_CELLS}
        return replace(self, cells=dict.fromkeys(self.cells) | general)
