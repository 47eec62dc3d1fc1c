"""A derivation's values, from its inputs'. `export/code/derived_steps.py` is the same in SQL."""

import math
import operator
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.data.known_values import as_numbers
from cartstudio.data.steps import Condition, Filter, NewColumn, Recode, Rename, Scale, exact_text
from cartstudio.data.table import Derivation, Input
from cartstudio.data.values.category_lookup import CategoryLookup

# Not translated: a step's values are data, which projects save and SQL returns.
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
# Not translated, for the same reason.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ARITHMETIC = {
    "sum": operator.add,
    "difference": operator.sub,
    "ratio": operator.truediv,
    "product": operator.mul,
}
_COMPARISONS = {
    "<=": operator.le,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


def computed(derivation: Derivation, columns: Sequence[pd.Series]) -> pd.Series:
    """Return the values that a step makes of its columns.

    A filter's are true for the rows it keeps.
    """
    step = derivation.step
    inputs = derivation.inputs
    values: Any
    match step:
        case Rename():
            values = columns[0].array
        case Filter():
            values = np.all(list(map(_meets, step.conditions, inputs, columns)), axis=0)
        case Recode():
            values = _recoded(step, derivation, columns[0])
        case NewColumn():
            values = _new_values(step, inputs, columns)
            if derivation.categories:
                codes = np.nan_to_num(values, nan=-1).astype(np.int32)
                names = pd.Index(derivation.categories, dtype="str")
                values = pd.Categorical.from_codes(codes, names, derivation.is_ordered)
    return pd.Series(values, copy=False)


# Not translated: these are a step's values.
def categories_of(step: NewColumn) -> tuple[str, ...]:
    """Return the values that the step makes, in order. There are none if it makes numbers."""
    if step.operation == "ranges":
        cuts = list(map(exact_text, step.cuts))
        middle = (f"over {low} to {high}" for low, high in pairwise(cuts))
        return (f"up to {cuts[0]}", *middle, f"over {cuts[-1]}")
    if step.operation in ("blank", "contains"):
        return ("no", "yes")
    return {"month": MONTHS, "weekday": WEEKDAYS}.get(step.operation, ())


def distinct_texts(column: pd.Series) -> tuple[Indices, list[str]]:
    """Return a category's or a number's values in order, and each row's place among them or -1."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(), column.cat.categories.tolist()
    codes, numbers = pd.factorize(as_numbers(column), sort=True)
    return codes, list(map(exact_text, numbers))


def quantities(column: pd.Series, scale: Scale) -> Floats:
    if scale == "number":
        return np.asarray(as_numbers(column))
    if scale == "duration":
        return np.asarray(column.dt.total_seconds(), dtype=np.float64)
    seconds = (column.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    return np.asarray(np.floor(seconds / 86_400) if scale == "date" else seconds)


def _spelled(source: Input, column: pd.Series) -> tuple[Indices, list[str | None]]:
    """Give the distinct texts as training spelled them. The last is for the blank rows."""
    codes, texts = distinct_texts(column)
    if source.scale != "category" or source.reading.derivation:
        return codes, [*texts, None]
    lookup = CategoryLookup(source.categories, source.reading)

    def spelled(text: str) -> str | None:
        if source.categories and not math.isnan(code := lookup.find(text)):
            return source.categories[int(code)]
        return None if lookup.is_blank(text) else text

    return codes, [*map(spelled, texts), None]


def _is_blank(source: Input, column: pd.Series) -> Mask:
    if source.scale != "category":
        return np.isnan(quantities(column, source.scale))
    codes, texts = _spelled(source, column)
    return np.array([text is None for text in texts])[codes]


def _meets(condition: Condition, source: Input, column: pd.Series) -> Mask:
    is_blank = _is_blank(source, column)
    comparison = condition.comparison
    if comparison in ("blank", "filled"):
        return is_blank if comparison == "blank" else ~is_blank
    if comparison in _COMPARISONS:
        holds = _COMPARISONS[comparison](quantities(column, source.scale), condition.number)
    else:
        codes, texts = _spelled(source, column)
        listed = set(source.categories).intersection(condition.values)
        holds = np.array([(text in listed) == (comparison == "in") for text in texts])[codes]
    return np.where(is_blank, condition.or_blank, holds)


def _recoded(step: Recode, derivation: Derivation, column: pd.Series) -> Any:
    codes, texts = _spelled(derivation.inputs[0], column)
    changed = [None if text is None else step.changed(text) for text in texts]
    if derivation.inputs[0].scale == "number" and step.only_blanks:
        is_blank = np.array([text is None for text in changed])[codes]
        return np.where(is_blank, np.nan, as_numbers(column))
    names = list(dict.fromkeys([*derivation.categories, *filter(None, changed)]))
    places: dict[str | None, int] = {name: place for place, name in enumerate(names)}
    new_codes = np.array([places.get(text, -1) for text in changed], np.int32)[codes]
    values = pd.Categorical.from_codes(
        new_codes, pd.Index(names, dtype="str"), derivation.is_ordered
    )
    return values.remove_unused_categories()


def _new_values(step: NewColumn, inputs: Sequence[Input], columns: Sequence[pd.Series]) -> Floats:
    """Return the new column's numbers, or each row's place among `categories_of`."""
    first = columns[0]
    if step.operation == "blank":
        return _is_blank(inputs[0], first).astype(np.float64)
    if step.operation == "contains":
        codes, texts = _spelled(inputs[0], first)
        word = " ".join(step.word.lower().split())
        found = [np.nan if t is None else word in " ".join(t.lower().split()) for t in texts]
        return np.array(found, np.float64)[codes]
    numbers = [quantities(each, source.scale) for source, each in zip(inputs, columns, strict=True)]
    if step.operation in _ARITHMETIC:
        with np.errstate(all="ignore"):
            result = reduce(_ARITHMETIC[step.operation], numbers)
        return np.where(np.isfinite(result), result, np.nan)
    if step.operation == "days":
        return numbers[1] - numbers[0]
    if step.operation == "ranges":
        return np.where(np.isnan(numbers[0]), np.nan, np.searchsorted(step.cuts, numbers[0]))
    part = as_numbers(getattr(first.dt, step.operation.replace("weekday", "day_of_week")))
    return np.asarray(part - (step.operation == "month"))
