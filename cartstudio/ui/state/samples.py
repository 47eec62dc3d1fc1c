"""The tables that come with the program."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cartstudio.ui.base.style import RESOURCES
from cartstudio.wording.sentences.template import Sentence


@dataclass(frozen=True)
class SampleFile:
    _title: Sentence
    _about: Sentence
    file: str
    target: str
    settings: dict[str, Any] = field(default_factory=dict)
    axes: tuple[str, ...] | None = None
    looking_for: str | None = None

    @property
    def title(self) -> str:
        return self._title.filled({})

    @property
    def about(self) -> str:
        return self._about.filled({})

    @property
    def path(self) -> Path:
        return RESOURCES / "samples" / self.file


class NewDrawing:
    """This is opened in place of a file, to get an empty plot to draw in."""


PENGUINS = SampleFile(
    Sentence("Penguins"),
    Sentence("Three species from 344 birds, with blanks"),
    "penguins.csv",
    "species",
)
# Not translated: the targets are the names of columns in the files.
SAMPLES = (
    SampleFile(
        Sentence("Customer churn"),
        Sentence("Who leaves? 4,000 invented customers, with their contracts, bills and calls"),
        "churn.csv",
        "Churn",
    ),
    SampleFile(
        Sentence("A campaign"),
        Sentence("Whom does a voucher sway? An invented trial"),
        "campaign.csv",
        "Bought",
        {"treatment": "Group", "control": "Control"},
    ),
    SampleFile(
        Sentence("Subscriptions"),
        Sentence("When do they cancel? 2,000 invented members"),
        "subscriptions.csv",
        "Cancelled",
        {"duration": "Months subscribed"},
    ),
    SampleFile(
        Sentence("Circles and triangles"),
        Sentence("Two columns, so the plot shows the whole tree"),
        "shapes.csv",
        "C",
        axes=("A", "B"),
        looking_for="",
    ),
    PENGUINS,
    SampleFile(Sentence("Iris"), Sentence("The classic 150 flowers"), "iris.csv", "species"),
    SampleFile(
        Sentence("Weather"),
        Sentence("Play or not, with one branch for each value"),
        "weather.csv",
        "play",
        {"prune": "none", "category_splits": "per-value"},
    ),
)
