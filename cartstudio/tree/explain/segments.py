"""A tree's leaves as segments: ranked by the chance of one class, or by their mean."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import Conditions, conditions_at, conditions_of_leaves
from cartstudio.tree.explain.leaves import FEW_ROWS
from cartstudio.tree.explain.rules import allowed_text, condition_text

_WORDS = re.compile(r"[^\W\d]{3,}[ -][^\W\d]{2}")


@dataclass(frozen=True, eq=False)
class Segments:
    """Every array is in the order of rank, and describes the training rows.

    A tree of classes with none wanted has no ranking: its leaves keep their order.
    """

    tree: Tree
    wanted: int | None = None
    names_by_key: Mapping[str, str] = field(default_factory=dict)  # see `key`

    def __len__(self) -> int:
        return self.tree.leaf_count

    @property
    def is_number(self) -> bool:
        return self.tree.schema.target.is_number

    @property
    def is_ranked(self) -> bool:
        return self.is_number or self.wanted is not None

    @property
    def subject(self) -> str:
        """The class wanted or, failing that, the target."""
        target = self.tree.schema.target
        return target.name if self.wanted is None else target.names[self.wanted]

    @cached_property
    def leaves(self) -> Ints:
        """By chance, not by share, so that a few lucky rows do not come first."""
        tree = self.tree
        if self.is_number:
            keys = tree.mean_value.prediction[tree.leaves]
        elif self.wanted is not None:
            keys = tree.class_value.probabilities(tree.leaves)[:, self.wanted]
        else:
            return tree.leaves
        return tree.leaves[np.lexsort((-tree.rows[tree.leaves], -keys))]

    @cached_property
    def ranks(self) -> Ints:
        """By node, from 1; 0 for a split."""
        ranks = np.zeros(self.tree.size, np.int64)
        ranks[self.leaves] = np.arange(1, len(self) + 1)
        return ranks

    @cached_property
    def rows(self) -> Ints:
        return self.tree.rows[self.leaves]

    @cached_property
    def weights(self) -> Floats:
        """The rows, under their weights and the user's priors."""
        if self.is_number:
            return self.tree.mean_value.weight[self.leaves]
        return np.asarray(self.tree.schema.loss.weighed(self.tree.totals[self.leaves]).sum(axis=1))

    @cached_property
    def values(self) -> Floats:
        """The mean, or the share of the class wanted, or else that of the class predicted."""
        if self.is_number:
            return self.tree.mean_value.prediction[self.leaves]
        if self.wanted is None:
            return self.tree.class_value.share[self.leaves]
        return self.tree.class_value.shares(self.leaves)[:, self.wanted]

    @cached_property
    def ranges(self) -> tuple[Floats, Floats]:
        """A share's 95% interval, or the typical range of a number."""
        if self.is_number:
            quantiles = self.tree.mean_value.quantiles[self.leaves]
            return quantiles[:, 0], quantiles[:, -1]
        return self.tree.class_value.interval(self.leaves, self.wanted)

    @cached_property
    def overall(self) -> float:
        return float(self.values @ self.weights / self.weights.sum())

    @cached_property
    def has_total(self) -> bool:
        """Whether lifts and shares of the total mean anything, as they do not below zero."""
        return self.is_ranked and self.overall > 0 and bool(self.values.min() >= 0)

    @cached_property
    def lifts(self) -> Floats:
        return self.values / self.overall

    @cached_property
    def rows_so_far(self) -> Floats:
        return _running_share(self.weights)

    @cached_property
    def found_so_far(self) -> Floats:
        """Of the class wanted, or of the number's total."""
        return _running_share(self.weights * self.values)

    # Words. `at` is a place in the ranking, from 0.

    def title(self, leaf: int) -> str:
        """As a sentence names it: `segment 2 (Call first)`, or `leaf 2` without a ranking."""
        rank = int(self.ranks[leaf])
        title = f"{'segment' if self.is_ranked else 'leaf'} {rank}"
        return f"{title} ({name})" if (name := self.names.get(rank - 1)) else title

    def rule(self, at: int, most_values: int | None = None) -> str:
        conditions = conditions_at(self.tree, int(self.leaves[at]))
        return condition_text(self.tree, conditions, most_values) or "All rows"

    @cached_property
    def telling_values(self) -> set[str]:
        """The categories of several words that only one column has, so it need not be named."""
        columns = self.tree.schema.columns
        counts = Counter(value for at in self.tree.used_columns for value in columns[at].categories)
        return {value for value, count in counts.items() if count == 1 and _WORDS.match(value)}

    def key(self, at: int) -> str:
        """What a name is kept under: it follows the rule through resizing and regrowing."""
        return self._key(conditions_at(self.tree, int(self.leaves[at])))

    def _key(self, conditions: Conditions) -> str:
        columns = self.tree.schema.columns
        # Without their rows, categories keep one order however common each is.
        plain = {at: replace(allowed, rows=None) for at, allowed in conditions.items()}
        return "\n".join(sorted(allowed_text(columns[at], a, True) for at, a in plain.items()))

    @cached_property
    def names(self) -> dict[int, str]:
        """By place, for those that the user has named."""
        if not self.names_by_key:
            return {}
        return {
            int(self.ranks[leaf]) - 1: name
            for leaf, conditions in conditions_of_leaves(self.tree)
            if (name := self.names_by_key.get(self._key(conditions)))
        }

    def text(self, value: float) -> str:
        return self.tree.mean_value.text(value) if self.is_number else words.percent(value)

    @property
    def headings(self) -> tuple[str, ...]:
        if not self.is_ranked:
            return "Leaf", "Who", "Rows", "Share", "Likely range", "Predicts"
        subject = words.shorten(self.subject, 20)
        if self.is_number:
            own = f"Average {subject}", "Typical range"
            running = "Lift", "Share of total", "Rows so far", "Total so far"
        else:
            own = f"Share of {subject}", "Likely range"
            running = "Lift", "", "Rows so far", f"{subject} so far"
        shown = filter(None, running) if self.has_total else ["Rows so far"]
        return "Rank", "Who", "Rows", *own, *shown

    def cells(self, at: int, most_values: int | None = None) -> tuple[str, ...]:
        """A line under `headings`."""
        who = ": ".join(filter(None, [self.names.get(at), self.rule(at, most_values)]))
        return self.figures(at, who)

    def figures(self, at: int, who: str = "") -> tuple[str, ...]:
        """The same without the rule, which is slow to word."""
        rows = int(self.rows[at])
        cells = [str(at + 1), who, f"{'only ' * (rows < FEW_ROWS)}{rows:,}"]
        ends = dict.fromkeys(self.text(end[at]) for end in self.ranges)
        cells += [self.text(self.values[at]), " to ".join(ends)] if rows else ["", ""]
        if not self.is_ranked:
            return *cells, self.tree.class_value.label(int(self.leaves[at]))
        if not self.has_total:
            return *cells, words.percent(self.rows_so_far[at])
        cells.append(f"{self.lifts[at]:.1f}×" if rows else "")
        shares = [self.rows_so_far[at], self.found_so_far[at]]
        if self.is_number:
            shares.insert(0, self.found_so_far[at] - (self.found_so_far[at - 1] if at else 0))
        return *cells, *map(words.percent, shares)

    # Not translated: these are the headings of Python's table.
    def table(self, rules: Mapping[int, str]) -> pd.DataFrame:
        """The table with its figures unrounded. `rules` holds the text for each leaf."""
        value = "average" if self.is_number else "share"
        spread = "typically" if self.is_number else "likely"
        figures = {
            value: self.values,
            f"{spread} from": self.ranges[0],
            f"{spread} to": self.ranges[1],
        }
        if self.has_total:
            figures["lift"] = self.lifts
        columns = {
            "rank": np.arange(1, len(self) + 1),
            "leaf": np.searchsorted(self.tree.leaves, self.leaves) + 1,
            "name": pd.Series([self.names.get(at) for at in range(len(self))], dtype="str"),
            "rule": [rules[leaf] for leaf in self.leaves.tolist()],
            "rows": self.rows,
            **{name: np.where(self.rows > 0, each, np.nan) for name, each in figures.items()},
        }
        if not self.names:
            del columns["name"]
        if self.is_ranked:
            columns["rows so far"] = self.rows_so_far
        else:
            del columns["rank"]
            columns["predicts"] = list(map(self.tree.class_value.label, self.leaves))
        if self.has_total:
            columns["total so far" if self.is_number else "found so far"] = self.found_so_far
        return pd.DataFrame(columns)


def class_wanted(tree: Tree, looking_for: object) -> int | None:
    """The number of the class that is named, or else of the usual one of two."""
    target = tree.schema.target
    if target.is_number and looking_for is not None:
        raise CartStudioError(message("targets.nothing_to_look_for", target=target.name))
    if looking_for is not None:
        return target.number_of(looking_for)
    return None if target.is_number else tree.class_value.usually_wanted


def _running_share(amounts: Floats) -> Floats:
    running = np.cumsum(amounts)
    return np.asarray(running / running[-1])
