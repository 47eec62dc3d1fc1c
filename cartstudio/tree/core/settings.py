"""Everything that can be chosen about how a tree is grown."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, get_args

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.tree.core.methods import METHODS, Method

Impurity = Literal["gini", "entropy"]
CategorySplits = Literal["two-way", "per-value"]
Prune = Literal["auto", "one-se", "best", "none"]
Blanks = Literal["best-side", "surrogates"]
ManyValues = Literal["discount", "plain"]
Outcome = Literal["auto", "classes", "ordered", "number"]
Aim = Literal["more", "less"]
NamedPriors = Literal["auto", "data", "equal"]

PLENTY_OF_ROWS = 100_000
AUTO = "auto"
CHOICES: dict[str, tuple[str, ...]] = {
    "method": tuple(METHODS),
    "criterion": get_args(Impurity),
    "category_splits": get_args(CategorySplits),
    "prune": get_args(Prune),
    "blanks": get_args(Blanks),
    "many_values": get_args(ManyValues),
    "outcome": get_args(Outcome),
    "aim": (AUTO, *get_args(Aim)),
}
_WHOLE_NUMBERS = {  # Each has the kind of message that refuses it, and its least value.
    "max_depth": ("settings.bad_max_depth", 0),
    "min_split": ("settings.bad_min_split", 2),
    "min_leaf": ("settings.bad_min_leaf", 1),
    "leaves": ("settings.bad_leaves", 1),
    "folds": ("settings.bad_folds", 2),
    "seed": ("settings.bad_seed", 0),
}


@dataclass(frozen=True)
class Settings:
    """Each field is explained in docs/batch-and-python.md. A bad value is refused at once."""

    method: str = "cart"
    criterion: Impurity = "gini"
    category_splits: CategorySplits = "two-way"
    max_depth: int | None = None
    min_split: int = 2
    min_leaf: int = 1
    prune: Prune = "auto"
    leaves: int | None = None
    blanks: Blanks = "best-side"
    priors: NamedPriors | Mapping[Hashable, float] = "auto"
    costs: Mapping[tuple[Hashable, Hashable], float] | None = None
    folds: int | None = None  # See `resampling.fold_count`.
    seed: int = 0
    holdout: float = 0.0
    ranges: int | Sequence[float] | None = None
    confidence: float = 0.25
    many_values: ManyValues = "discount"
    outcome: Outcome = "auto"
    scale: Sequence[str | float] | None = None  # These are the ordered classes, lowest first.
    # Each of these is a column's name, None or, but for the last, AUTO.
    groups: str | None = AUTO
    counts: str | None = AUTO
    weights: str | None = AUTO
    latest: str | None = None
    # With a follow-up time or a treatment, the tree answers another question about the target.
    duration: str | None = None
    horizon: float | None = None
    treatment: str | None = None
    control: str | float | None = None
    event: str | float | None = None
    aim: Aim | Literal["auto"] = "auto"  # A treatment should bring more of the target, or less.

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            _require_choice(name, getattr(self, name), choices)
        for name, (kind, least) in _WHOLE_NUMBERS.items():
            value = getattr(self, name)
            if value is not None or name not in ("max_depth", "leaves", "folds"):
                _require(
                    isinstance(value, Integral) and int(value) >= least,
                    Message(kind, {"least": least}),
                )
        _require(
            _is_number(self.holdout) and 0 <= self.holdout <= 0.9,
            message("settings.bad_holdout"),
        )
        _require(
            _is_number(self.confidence) and 0 < self.confidence <= 0.5,
            message("settings.bad_confidence"),
        )
        _require(
            self.latest is None or self.holdout > 0,
            message("settings.latest_without_holdout"),
        )
        self._check_priors_and_costs()
        self._check_ranges()
        self._check_scale()
        self._check_second_column()

    @property
    def traits(self) -> Method:
        return METHODS[self.method]

    @property
    def named_columns(self) -> dict[str, str]:
        """Return the column that each setting names, for the settings that name one."""
        named = {role: getattr(self, role) for role in ("counts", "weights", "groups")}
        named = {role: name for role, name in named.items() if name != AUTO}
        named |= {role: getattr(self, role) for role in ("latest", "duration", "treatment")}
        return {role: str(name) for role, name in named.items() if name is not None}

    def with_columns(self, names: Mapping[str, str]) -> "Settings":
        """Put each column under its new name. A setting whose column has none is as usual again."""
        changes: dict[str, Any] = {
            role: names.get(name, getattr(Settings, role))
            for role, name in self.named_columns.items()
        }
        return self.naming(changes)

    def naming(self, columns: Mapping[str, str | None]) -> "Settings":
        """Name other columns in these settings, and drop the choices that needed a column that
        went.
        """
        changes: dict[str, Any] = dict(columns)
        duration = columns.get("duration", self.duration)
        treatment = columns.get("treatment", self.treatment)
        if duration is None:
            changes["horizon"] = None
        if treatment is None:
            changes |= {"control": None, "aim": AUTO}
        if duration is None and treatment is None:
            changes["event"] = None
        return replace(self, **changes)

    @property
    def sizes_by_evidence(self) -> bool:
        return self.prune == "auto" and not self.traits.prunes_itself

    @property
    def needs_folds(self) -> bool:
        """Return whether cross-validation chooses the size."""
        is_sized = self.leaves is not None or self.traits.prunes_itself
        return self.prune in ("one-se", "best") and not is_sized

    @property
    def uses_entropy(self) -> bool:
        return self.traits.fixed.get("criterion", self.criterion) == "entropy"

    @property
    def uses_histograms(self) -> bool:
        """Surrogates and the other methods read the sorted keys of every column."""
        return self.method == "cart" and self.blanks != "surrogates"

    def for_one_split(self) -> "Settings":
        """Return the settings under which CART scores a single split as this method does."""
        fixed: dict[str, Any] = dict(self.traits.fixed)
        return replace(self, method="cart", max_depth=1, min_split=2, **fixed)

    def stops_early(self, rows: int) -> bool:
        """Return whether growing ends where the default size would cut it anyway."""
        return self.sizes_by_evidence and self.leaves is None and rows >= PLENTY_OF_ROWS

    @property
    def has_priors(self) -> bool:
        return isinstance(self.priors, Mapping) or self.priors == "equal"

    @property
    def needs_classes(self) -> str:
        """Return the name of the first setting whose choice has no meaning for a number, if any."""
        chosen = {
            "method": self.traits.needs_classes,
            "priors": self.has_priors,
            "costs": bool(self.costs),
            "criterion": self.criterion == "entropy",
        }
        return next((name for name, is_chosen in chosen.items() if is_chosen), "")

    def as_number(self) -> "Settings":
        """Return these settings for predicting the number itself, less any choice that needs
        classes.
        """
        method = "cart" if self.traits.needs_classes else self.method
        usual = replace(self, method=method, criterion="gini", priors="auto", costs=None)
        return replace(usual, outcome="number", ranges=None, scale=None)

    def without_second_column(self) -> "Settings":
        """Return these settings with neither a follow-up time nor a treatment."""
        return self.naming({"duration": None, "treatment": None})

    def as_ordered(self, scale: Sequence[str | float] | None = None) -> "Settings":
        """Ask for ordered classes, and drop any choice that only plain classes have."""
        ranges = self.ranges if scale is None else None
        plain = self.without_second_column().as_number()
        return replace(plain, method="cart", outcome="ordered", ranges=ranges, scale=scale)

    def _check_scale(self) -> None:
        if self.outcome == "ordered":
            is_alone = self.duration is None and self.treatment is None
            _require(is_alone, message("settings.second_column_and_order"))
        if self.scale is not None:
            is_wanted = self.outcome == "ordered" and self.ranges is None
            _require(is_wanted, message("settings.scale_without_order"))
            is_list = isinstance(self.scale, Sequence) and not isinstance(self.scale, str)
            is_distinct = is_list and len(set(map(str, self.scale))) == len(self.scale)
            _require(is_distinct, message("settings.bad_scale"))

    def _check_priors_and_costs(self) -> None:
        if isinstance(self.priors, Mapping):
            _require(
                all(_is_number(share) and share > 0 for share in self.priors.values()),
                message("settings.bad_prior"),
            )
        else:
            _require_choice("priors", self.priors, get_args(NamedPriors))
        if self.costs is not None:
            _require(
                isinstance(self.costs, Mapping)
                and all(isinstance(pair, tuple) and len(pair) == 2 for pair in self.costs),
                message("settings.costs_not_by_pair"),
            )
            _require(
                all(_is_number(cost) and cost >= 0 for cost in self.costs.values()),
                message("settings.bad_cost"),
            )

    def _check_second_column(self) -> None:
        has_duration = self.duration is not None
        has_treatment = self.treatment is not None
        _require(not (has_duration and has_treatment), message("settings.duration_and_treatment"))
        if self.horizon is not None:
            _require(has_duration, message("settings.horizon_without_duration"))
            _require(_is_number(self.horizon) and self.horizon > 0, message("settings.bad_horizon"))
        _require(
            self.control is None or has_treatment, message("settings.control_without_treatment")
        )
        if has_duration or has_treatment:
            _require(self.ranges is None, message("settings.second_column_and_ranges"))
        else:
            _require(self.event is None, message("settings.event_alone"))

    def _check_ranges(self) -> None:
        _require(
            self.ranges is None or self.outcome != "number",
            message("settings.number_and_ranges"),
        )
        if isinstance(self.ranges, Integral):
            _require(int(self.ranges) >= 2, message("settings.too_few_ranges"))
        elif self.ranges is not None:
            _require(
                isinstance(self.ranges, Sequence)
                and len(self.ranges) > 0
                and all(map(_is_number, self.ranges)),
                message("settings.bad_ranges"),
            )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _require(condition: bool, complaint: Message) -> None:
    if not condition:
        raise CartStudioError(complaint)


def _require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    _require(
        isinstance(value, str) and value in choices,
        message("settings.bad_choice", name=name, choices=choices, value=repr(value)),
    )
