"""project.json: all of a project but its long arrays. See docs/project-format.md."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd

from cartstudio.data.checks.roles import Role, Roles
from cartstudio.data.checks.row_nouns import RowNoun
from cartstudio.data.steps import StatedCondition, Step
from cartstudio.data.table import Derivation, ImportOptions, Reading
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.project.file import version_1, version_2
from cartstudio.project.file.archive import Damaged, require
from cartstudio.project.file.notices import drop_infinities, mend_notices
from cartstudio.project.view import View
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.columns import Column, ColumnKind, as_text
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import ClassLabel, Target
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.explain.cut_off import CutOff

NAME = "project.json"
FORMAT = "cartstudio-project"
VERSION = 3


@dataclass(frozen=True)
class SavedColumn:
    """Its reading is saved with the table's."""

    name: str
    kind: ColumnKind
    categories: tuple[str, ...] = ()
    is_whole: bool = False
    is_flag: bool = False

    @classmethod
    def of(cls, column: Column) -> "SavedColumn":
        return cls(column.name, column.kind, column.categories, column.is_whole, column.is_flag)

    def worded_for(self, series: "pd.Series[Any]") -> "SavedColumn":
        """Version 1 did not say which columns hold whole numbers."""
        found = Column.of(self.name, series)
        return replace(self, is_whole=found.is_whole, is_flag=found.is_flag)

    def restored(self, reading: Reading) -> Column:
        kind = {"ordered": "category", "time": "date"}.get(self.kind, self.kind)
        require(reading.kind == kind, "readings of their columns' kinds")
        return Column(self.name, self.kind, self.categories, reading, self.is_whole, self.is_flag)


@dataclass(frozen=True)
class SavedSettings:
    """Priors and costs are lists, as the keys of a JSON object can only be text."""

    plain: dict[str, ClassLabel | tuple[float | str, ...] | None]
    priors: list[tuple[ClassLabel, float]] | None
    costs: list[tuple[ClassLabel, ClassLabel, float]] | None

    @classmethod
    def of(cls, settings: Settings) -> "SavedSettings":
        plain = {each.name: getattr(settings, each.name) for each in fields(settings)}
        priors = list(plain.pop("priors").items()) if isinstance(plain["priors"], Mapping) else None
        costs = plain.pop("costs")
        return cls(plain, priors, costs if costs is None else [(*k, v) for k, v in costs.items()])

    def restored(self) -> Settings:
        values: dict[str, Any] = dict(self.plain)
        if self.priors is not None:
            values["priors"] = dict(self.priors)
        if self.costs is not None:
            values["costs"] = {(truth, answer): cost for truth, answer, cost in self.costs}
        try:
            return Settings(**values)
        except CartStudioError as error:
            raise Damaged("the settings") from error


@dataclass(frozen=True)
class SavedLoss:
    weights: list[float]
    costs: list[list[float]]
    split_weights: list[float]

    @classmethod
    def of(cls, stakes: ClassLoss) -> "SavedLoss":
        arrays = (stakes.weights, stakes.costs, stakes.split_weights)
        weights, costs, split_weights = (array.tolist() for array in arrays)
        return cls(weights, costs, split_weights)

    def restored(self, settings: Settings) -> ClassLoss:
        arrays = (self.weights, self.costs, self.split_weights)
        weights, costs, split_weights = (np.array(each, np.float64) for each in arrays)
        return ClassLoss(weights, costs, split_weights, settings.has_priors)


@dataclass(frozen=True)
class Categories:
    count: int
    ordered: bool


@dataclass(frozen=True)
class SavedTable:
    name: str
    path: str | None
    categories: dict[str, Categories]
    readings: dict[str, Reading]
    notices: tuple[Notice[ImportOptions], ...]
    options: ImportOptions
    found: ImportOptions
    sheets: tuple[str, ...]
    pasted: str


@dataclass(frozen=True)
class SavedSequence:
    kind: Literal["pruned", "listed"]
    trees: list[int]  # These are places in the list of all trees.
    first_price: int | None = None  # Its splits' prices start here, unless its risk gives them.
    recommended: int | None = None
    is_ordinary: bool = False  # See `TreeList`.


@dataclass(frozen=True)
class SavedRows:
    """What a tree-only file lacks."""

    table: SavedTable
    test: SavedTable | None
    ticks: dict[str, bool]
    findings: tuple[Notice[None], ...]
    sizes: SavedSequence
    folds: list[SavedSequence]  # There are none if the tree has not been checked.
    step: int
    chosen_roles: dict[str, Role] = field(default_factory=dict)
    earlier_choice: int | None = None
    design_effect: float | None = None  # This is the one that the folds measured.


@dataclass(frozen=True)
class SavedOrigin:
    """What stands in for the rows in a tree-only file."""

    name: str
    readings: dict[str, Reading]
    score: dict[str, Any] | None  # These are the fields of the outcome's own type of score.
    scope: Derivation | None = None
    stated_filter: tuple[StatedCondition, ...] = ()
    is_empty_drawing: bool = False

    def score_for(self, target: Target) -> Score | None:
        if self.score is None:
            return None
        try:
            return msgspec.convert(self.score, target.outcome.score_type)
        except msgspec.ValidationError as error:
            raise Damaged("the score") from error


@dataclass(frozen=True)
class Manifest:
    columns: tuple[SavedColumn, ...]
    target: Target
    stakes: SavedLoss
    settings: SavedSettings
    is_edited: bool
    view: View
    rows: SavedRows | None
    origin: SavedOrigin | None
    version: int = VERSION
    looking_for: str | None = None
    shrinkage: float = 0.0
    design_effect: float = 1.0
    roles: Roles = field(default_factory=Roles)
    cut_off: CutOff | None = None
    segment_names: dict[str, str] = field(default_factory=dict)
    row_noun: RowNoun | None = None
    steps: tuple[Step, ...] = ()

    def encoded(self) -> bytes:
        content = msgspec.to_builtins(self, enc_hook=_plain)
        drop_infinities(content)
        text = json.dumps({"format": FORMAT, **content}, ensure_ascii=False, indent=1)
        return text.encode(errors="replace")  # A file's name need not be valid Unicode.

    @classmethod
    def decoded(cls, raw: bytes | bytearray, file: str) -> "Manifest":
        content = msgspec.json.decode(raw)
        require(content["format"] == FORMAT, "format")
        if type(content["version"]) is int and content["version"] > VERSION:
            raise CartStudioError(message("projects.from_newer_version", name=file))
        require(type(content["version"]) is int and content["version"] >= 1, "version")
        if content["version"] == 1:
            version_1.upgrade(content)
        if content["version"] <= 2:
            version_2.upgrade(content)
        mend_notices(content)
        try:
            return msgspec.convert(content, cls)
        except CartStudioError as error:
            raise Damaged("the cut-off") from error


def _plain(value: object) -> object:
    if isinstance(value, np.number | np.bool_):
        return value.item()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, range) else as_text(value)
