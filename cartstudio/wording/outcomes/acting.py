"""What each kind of outcome must be able to say about a cut-off."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart


class BigFigure(NamedTuple):
    figure: str
    caption: str
    hint: str


class Prices(NamedTuple):
    """What the dialog that counts money says, and the value that it starts with."""

    about: str
    value_name: str
    usual_value: float
    has_rate: bool = False  # The user must guess how often a contact wins the value.


class ActingWords(ABC):
    @abstractmethod
    def headline(self) -> str:
        """What acting on the flagged segments brings, without a full stop."""

    @abstractmethod
    def figures(self) -> tuple[BigFigure, BigFigure]:
        """Return the two figures that stand beside the number of flagged rows."""

    @abstractmethod
    def remarks(self) -> list[str]:
        """Short sentences to stand under those figures."""

    @abstractmethod
    def sentences(self) -> list[str]:
        """Return the whole account, for a slide or a report."""

    def remarks_hint(self) -> str:
        return " ".join(self.sentences())

    def paragraph(self) -> str:
        """The account of a cut-off that the user has set, with every interval."""
        return " ".join(self.sentences())

    def method(self, label: str) -> list[str]:
        """The cut-off in a journal's section on methods."""
        return [self.aim(label), *self.sentences()]

    def prices_hint(self) -> str:
        return _("What a result is worth, and what a contact costs")

    @abstractmethod
    def aim(self, label: str) -> str:
        """What the user asked for, with any amounts. `label` names the cut-off."""

    @abstractmethod
    def profit(self) -> str:
        """Return the sentence on money. It is empty if none is counted."""

    @abstractmethod
    def prices(self) -> Prices:
        """See `Prices`."""

    @abstractmethod
    def chart(self) -> Chart | None:
        """The gains curve with the cut-off marked, unless it takes a `Review`, which is slow."""

    @abstractmethod
    def summary(self) -> dict[str, object]:
        """Return the figures under their keys in JSON."""
