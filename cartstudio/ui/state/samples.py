"""The tables that come with the program."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cartstudio.ui.base.style import RESOURCES


@dataclass(frozen=True)
class SampleFile:
    title: str
    about: str
    file: str
    target: str
    settings: dict[str, Any] = field(default_factory=dict)
    axes: tuple[str, ...] | None = None
    looking_for: str | None = None

    @property
    def path(self) -> Path:
        return RESOURCES / "samples" / self.file


PENGUINS = SampleFile(
    "Penguins", "Three species from 344 birds, with blanks", "penguins.csv", "species"
)
SAMPLES = (
    SampleFile(
        "Customer churn",
        "Who leaves? 4,000 invented customers, with their contracts, bills and calls",
        "churn.csv",
        "Churn",
    ),
    SampleFile(
        "Circles and triangles",
        "Two columns, so the plot shows the whole tree",
        "shapes.csv",
        "C",
        axes=("A", "B"),
        looking_for="",
    ),
    PENGUINS,
    SampleFile("Iris", "The classic 150 flowers", "iris.csv", "species"),
    SampleFile(
        "Weather",
        "Play or not, with one branch for each value",
        "weather.csv",
        "play",
        {"prune": "none", "category_splits": "per-value"},
    ),
)
