"""Which of the filters that chose the training rows bear on new rows. Every output asks here."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.data.preparing.periods import Clause, clauses_of, ends_period, open_ended, scope_of
from cartstudio.data.preparing.replaying import raw_readings, replayed
from cartstudio.data.table import Derivation, Table
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags


@dataclass(frozen=True, eq=False)
class FilteredRows:
    """The rows of a new file, and what became of each of the filter's conditions there."""

    table: Table  # This has every row. Those that `is_inside` marks may be flagged and listed.
    is_compared: Flags  # This marks the rows that count in a score or a check.
    applied: list[Clause]
    periods: list[Clause]  # These ended training's period, and let later rows through.
    lacking: list[Clause]  # These ask about a column that the file does not have.
    set_aside: list[Clause]  # No row of the file passes these.
    on_outcome: list[Clause]
    # This many rows fail only the conditions on the outcome, and so are not scored.
    unlike_outcomes: int

    @property
    def outside(self) -> int:
        return 0 if self.table.is_inside is None else int((~self.table.is_inside).sum())

    def compared(self, table: Table) -> Table:
        """Keep only those of the file's rows that count in a score or a check."""
        is_all = self.is_compared.all()
        return replace(table, is_inside=None if is_all else self.is_compared).inside


@dataclass(frozen=True, eq=False)
class NewRowFilter:
    """A new row has no outcome yet, and comes after training's period. The rest still applies."""

    target: str
    on_outcome: list[Clause]
    on_others: list[Clause]

    @classmethod
    def of(cls, project: Project) -> "NewRowFilter":
        target = project.tree.schema.target.name
        on_outcome: list[Clause] = []
        on_others: list[Clause] = []
        names = project.tree.schema.target.names
        for condition, source in clauses_of(project.source.scope):
            sources = raw_readings({name: project.source.readings[name] for name in names}).keys()
            is_outcome = sources & raw_readings({source.name: source.reading}).keys()
            (on_outcome if is_outcome else on_others).append((condition, source))
        return cls(target, on_outcome, on_others)

    @property
    def clauses(self) -> list[Clause]:
        return open_ended(self.on_others)

    @property
    def scope(self) -> Derivation | None:
        """A new row must pass this filter to be flagged."""
        return scope_of(self.clauses)

    @property
    def passes_blanks(self) -> bool:
        return all(each.or_blank or each.comparison == "blank" for each, _ in self.clauses)

    def applied_to(self, table: Table) -> FilteredRows:
        """`table` was read with the project's whole scope, so it has the columns to judge by."""
        applied = []
        lacking = []
        set_aside = []
        is_inside = np.ones(len(table.frame), bool)
        for clause in self.clauses:
            meets = _meets(table, clause)
            if meets is None:
                lacking.append(clause)
            elif (is_inside & meets).any():
                is_inside &= meets
                applied.append(clause)
            else:
                set_aside.append(clause)
        is_compared = is_inside & self._has_like_outcome(table)
        if not is_compared.any():
            is_compared = is_inside
        return FilteredRows(
            table=replace(table, is_inside=is_inside if applied else None),
            is_compared=is_compared,
            applied=applied,
            periods=list(filter(ends_period, self.on_others)),
            lacking=lacking,
            set_aside=set_aside,
            on_outcome=self.on_outcome,
            unlike_outcomes=int((is_inside & ~is_compared).sum()),
        )

    def _has_like_outcome(self, table: Table) -> Flags:
        """An outcome that training left out, such as "pending", cannot judge the tree."""
        is_like = np.ones(len(table.frame), bool)
        if self.target in table.frame:
            for clause in self.on_outcome:
                if (meets := _meets(table, clause)) is not None:
                    is_like &= meets | table.frame[self.target].isna().to_numpy()
        return is_like


def _meets(table: Table, clause: Clause) -> Flags | None:
    """Tell which rows meet the condition, or return None if the file lacks its column."""
    return replayed(table.raw, {}, scope_of([clause])).is_inside
