"""The one role that each column plays, and the reason for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from cartstudio.notices import Notice

Role = Literal[
    "predictor",
    "identifier",
    "group",
    "count",
    "weight",
    "time",
    "duration",
    "treatment",
    "later",
    "aside",
]

# Each reason is a kind of message, and stands with the role that it gives a column.
_LEAKS: dict[str, Role] = {
    "checkup.copy_of_target": "aside",
    "checkup.follows_target": "aside",
    "checkup.settles_target": "aside",
    "checkup.multiple_of_target": "aside",
    "checkup.shares_source": "aside",
    "checkup.follow_up_time": "aside",
    "checkup.ends_follow_up": "aside",
    "checkup.during_follow_up": "aside",
    "checkup.matches_target": "predictor",
    "checkup.nearly_target": "predictor",
    "checkup.term_of_target": "predictor",
    "checkup.telling_blanks": "predictor",
    "checkup.dates_leak": "predictor",
    "checkup.needed_leak": "predictor",
}
REASONS: dict[str, Role] = _LEAKS | {
    "checkup.empty": "aside",
    "checkup.constant": "aside",
    "checkup.free_text": "aside",
    "checkup.rare_values": "aside",
    "checkup.added": "aside",
    "checkup.likely_weights": "aside",
    "checkup.names_rows": "identifier",
    "checkup.numbers_rows": "identifier",
    "checkup.repeated_identifier": "identifier",
    "checkup.may_number_rows": "predictor",
    "checkup.likely_treatment": "predictor",
    "checkup.needed_numbers": "predictor",
    "checkup.clock": "time",
    "checkup.needed_clock": "predictor",
    "checkup.groups": "group",
    "checkup.counts": "count",
    "checkup.weights": "weight",
    "checkup.duration": "duration",
    "checkup.treatment": "treatment",
}
# A table has at most one column in each of these roles. It is named by the setting given here.
SETTING_OF_ROLE: dict[Role, str] = {
    "count": "counts",
    "weight": "weights",
    "group": "groups",
    "duration": "duration",
    "treatment": "treatment",
}


@dataclass(frozen=True)
class ColumnRole:
    role: Role = "predictor"
    reason: str | None = None  # What the check-up found, even if the user has overruled it.
    is_chosen: bool = False  # Whether the user gave it this role.

    def __post_init__(self) -> None:
        if self.reason is not None and self.reason not in REASONS:
            raise ValueError(self.reason)

    @classmethod
    def because(cls, reason: str) -> "ColumnRole":
        return cls(REASONS[reason], reason)

    @classmethod
    def chosen(cls, role: Role) -> "ColumnRole":
        """For a role that a setting names, the reason says what the column now does."""
        reasons = (reason for reason, given in REASONS.items() if given == role)
        return cls(role, next(reasons) if role in SETTING_OF_ROLE else None, True)

    @property
    def is_leak(self) -> bool:
        return self.reason in _LEAKS

    @property
    def describes_rows(self) -> bool:
        """Return whether it could be grown on, even if the user has left it out."""
        found = REASONS[self.reason] if self.reason else "predictor"
        return found == "predictor" and self.role in ("predictor", "aside")

    @property
    def precedes_treatment(self) -> bool:
        """Return whether it is taken as known before any treatment, so that it cannot tell the
        arm.
        """
        is_known = self.role == "time" or self.reason in ("checkup.clock", "checkup.rare_values")
        return self.describes_rows or (is_known and self.role in ("time", "aside"))

    def why(self, column: str, target: str) -> Notice[None] | None:
        """What the check-up has to say about the column, if anything."""
        if self.reason is None:
            return None
        set_aside = REASONS[self.reason] != "predictor"
        return Notice(self.reason, column, {"target": target}, set_aside=set_aside)


@dataclass(frozen=True)
class Roles:
    """The roles of a table's columns, by the names that they have after its steps."""

    columns: Mapping[str, ColumnRole] = field(default_factory=dict)  # Plain predictors are omitted.
    latest: str | None = None  # The column by which the latest rows are held out.
    look_alikes: tuple[str, ...] = ()  # Rows that look alike in these columns stay together.
    copies: tuple[str, ...] = ()  # Rows that are equal in these are copies, and no coincidence.

    @classmethod
    def named(
        cls, counts: str | None = None, weights: str | None = None, groups: str | None = None
    ) -> "Roles":
        given: dict[Role, str | None] = {"count": counts, "weight": weights, "group": groups}
        return cls({name: ColumnRole.chosen(role) for role, name in given.items() if name})

    def of(self, name: str) -> ColumnRole:
        return self.columns.get(name, ColumnRole())

    def having(self, role: Role) -> str | None:
        """Return the first column that the check-up or the user gave this role."""
        return next((name for name, each in self.columns.items() if each.role == role), None)

    @property
    def counts(self) -> str | None:
        return self.having("count")

    @property
    def weights(self) -> str | None:
        return self.having("weight")

    @property
    def groups(self) -> str | None:
        return self.having("group")

    @property
    def clock(self) -> str | None:
        """Return the column by which a tree is checked on later rows than it was grown on."""
        needed = (n for n, each in self.columns.items() if each.reason == "checkup.needed_clock")
        name = self.having("time") or next(needed, None)
        return name if self.latest in (None, name) else None

    @property
    def holds_out_latest(self) -> bool:
        """Groups that all last until a clock's end cannot be parted in time."""
        return bool(self.latest or (self.clock and not self.groups))

    @property
    def leaks(self) -> tuple[str, ...]:
        """Return the predictors that give the answer away, wholly or nearly."""
        return tuple(
            name for name, each in self.columns.items() if each.is_leak and each.role == "predictor"
        )

    def predictors(self, names: Iterable[str], ticks: Mapping[str, bool]) -> list[str]:
        """List the columns to split on. A tick can add a group, but no other named role."""
        return [
            name
            for name in names
            if (role := self.of(name).role) not in ("count", "weight", "duration", "treatment")
            and ticks.get(name, role == "predictor")
        ]

    def among(self, names: Iterable[str | None]) -> "Roles":
        """Return the roles of just these columns."""
        kept = set(names)
        return replace(self, columns={n: each for n, each in self.columns.items() if n in kept})

    def findings(self, target: str) -> tuple[Notice[None], ...]:
        told = (each.why(name, target) for name, each in self.columns.items())
        return tuple(filter(None, told))
