"""The tables that come with the program."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cartstudio.errors import CartStudioError
from cartstudio.files import replacing
from cartstudio.ui.base.own_files import own_folder
from cartstudio.ui.base.style import RESOURCES
from cartstudio.wording.language import in_use
from cartstudio.wording.sentences.template import Sentence

_FOLDER = RESOURCES / "samples"


@dataclass(frozen=True)
class SampleFile:
    _title: Sentence
    _about: Sentence
    file: str
    target: str
    settings: dict[str, Any] = field(default_factory=dict)
    axes: tuple[str, ...] | None = None
    looking_for: str | None = None
    folder: Path = _FOLDER

    @property
    def title(self) -> str:
        return self._title.filled({})

    @property
    def about(self) -> str:
        return self._about.filled({})

    @property
    def path(self) -> Path:
        return self.folder / self.file

    def translated(self) -> "SampleFile":
        """Make a copy in the window's language, if that has words for it and it can be written."""
        code = in_use().code
        listed = _FOLDER / f"{code}.toml"
        if not listed.is_file():
            return self
        words = tomllib.loads(listed.read_text("utf-8")).get(self.file)
        if not words:
            return self
        copy = replace(
            self,
            file=words.get(self.file, self.file),
            target=words.get(self.target, self.target),
            settings={name: words.get(value, value) for name, value in self.settings.items()},
            folder=own_folder() / "samples" / code,
        )
        lines = (line.split(",") for line in self.path.read_text("utf-8").splitlines())
        text = "".join(",".join(words.get(cell, cell) for cell in line) + "\n" for line in lines)
        try:
            copy.folder.mkdir(parents=True, exist_ok=True)
            with replacing(copy.path, ()) as draft:
                draft.write_text(text, "utf-8")
        except (OSError, CartStudioError):
            return self
        return copy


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
