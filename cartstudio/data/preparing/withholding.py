"""Steps without the values that point to one row, such as the names that a filter leaves out."""

import math
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd
from msgspec import structs

from cartstudio.data.cells import Floats
from cartstudio.data.preparing.computing import distinct_texts, quantities
from cartstudio.data.steps import Comparison, Condition, Recode, StatedCondition
from cartstudio.data.values.category_lookup import CategoryLookup

_MOST_NAMESAKES = 4  # So many rows may share a value by chance, in a column of names.


def stated_and_kept(
    condition: Condition, column: Callable[[], pd.Series]
) -> tuple[StatedCondition, Condition | None]:
    """Return the condition as it may be worded, and what is left of it to apply to other files."""
    if condition.comparison in ("=", "<>"):
        if not _is_rare_number(condition.number, quantities(column(), condition.scale)):
            return StatedCondition(condition), condition
        comparison: Comparison = "in" if condition.comparison == "=" else "not in"
        unnumbered = Condition(condition.column, comparison, or_blank=condition.or_blank)
        return StatedCondition(unnumbered, withheld=1), None
    if not condition.values or not (rare := _rare_values(column(), condition.values)):
        return StatedCondition(condition), condition
    values = tuple(value for value in condition.values if value not in rare)
    kept = structs.replace(condition, values=values)
    return StatedCondition(kept, withheld=len(rare)), kept if values else None


def without_rare_values(step: Recode, columns: Sequence[pd.Series]) -> Recode:
    """A value is kept if any of the like columns shows that it is a common one."""
    named = {*step.changes, *step.order}
    rare = set.intersection(*(_rare_values(column, named) for column in columns))
    kept = structs.replace(
        step,
        changes={old: new for old, new in step.changes.items() if old not in rare},
        order=tuple(value for value in step.order if value not in rare),
    )
    # An order, even of no value, still turns numbers into categories, which later steps rely on.
    return kept if kept.only_blanks == step.only_blanks else structs.replace(kept, order=("",))


def _rare_values(column: pd.Series, values: Collection[str]) -> set[str]:
    """Return the values that one row has, or very few rows where most have a value of their own."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        held = quantities(column, "number")
        numbers = pd.to_numeric(pd.Series(list(values), dtype=object), errors="coerce")
        pairs = zip(values, numbers, strict=True)
        return {text for text, number in pairs if _is_rare_number(number, held)}
    codes, texts = distinct_texts(column)
    rows = np.bincount(codes[codes >= 0], minlength=len(texts))
    lookup = CategoryLookup(texts)
    counts = {v: 0 if math.isnan(at := lookup.find(v)) else int(rows[int(at)]) for v in values}
    is_names = np.count_nonzero(rows == 1) > max(np.count_nonzero(rows) / 2, rows.sum() / 10)
    few = range(_MOST_NAMESAKES + 1) if is_names else (1,)
    return {value for value, count in counts.items() if count in few}


def _is_rare_number(number: float, held: Floats) -> bool:
    """A round number, such as 0 or 500, points to nobody."""
    return number != float(f"{number:.1g}") and np.count_nonzero(held == number) == 1
