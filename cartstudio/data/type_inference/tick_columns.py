"""A yes/no column for each option, in place of a column of tick-all answers."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from cartstudio.data.cells import TEXT, evenly_spaced, is_text, matches, sample, trimmed
from cartstudio.data.table import ImportOptions, Tick
from cartstudio.data.type_inference.categories import type_categories
from cartstudio.data.type_inference.raw_column import FileContext, RawColumn, TypedColumn
from cartstudio.data.values.ticks import CODE_LIST, are_code_lists, find_ticks, ticked
from cartstudio.messages import message
from cartstudio.notices import Notice

_MOST_ANSWERS = 2000  # At most so many different answers are looked at.


def lists_codes(column: RawColumn) -> bool:
    """Return whether its cells are the codes of ticked options, where 4,5 would pass for a
    number.
    """
    if column.kind or not is_text(column.cells):
        return False
    if column.choice.decimal or not matches(sample(column.cells), CODE_LIST).any():
        return False
    some = trimmed(sample(column.cells, _MOST_ANSWERS))
    answers = some.unique().to_pylist()
    # Among a few rows, decimals may look like lists by chance.
    return len(some) >= 1.5 * len(answers) and are_code_lists(answers)


def split_ticks(
    typed: dict[str, TypedColumn], context: FileContext
) -> tuple[dict[str, TypedColumn], list[Notice[ImportOptions]]]:
    options = context.options
    columns = {}
    notices: list[Notice[ImportOptions]] = []
    for name, column in typed.items():
        is_chosen = name in options.unsplit or name in options.columns
        ticks = {
            f"{name}: {tick.option}": tick for tick in ([] if is_chosen else _ticks(name, column))
        }
        if not ticks or not typed.keys().isdisjoint(ticks):
            columns[name] = column
            continue
        answers = pa.array(column.values).cast(TEXT)
        for own, tick in ticks.items():
            option = type_categories(RawColumn(own, ticked(answers, tick), context))
            columns[own] = replace(option, reading=replace(option.reading, tick=tick))
        notices.append(
            Notice(
                "values.ticks_split",
                name,
                {"count": len(ticks)},
                remedy_label=message("values.keep_as_one_column"),
                remedy=replace(options, unsplit=(*options.unsplit, name)),
            )
        )
    return columns, notices


def _ticks(name: str, column: TypedColumn) -> list[Tick]:
    values = column.values
    if not isinstance(values, pd.Categorical) or values.ordered:
        return []
    names = values.categories
    if not re.search("[;|,]", "".join(names[evenly_spaced(len(names), 50)])):
        return []
    places = evenly_spaced(len(names), _MOST_ANSWERS)
    rows = np.bincount(values.codes + np.intp(1), minlength=len(names) + 1)[1:]
    ticks = find_ticks(name, dict(zip(names[places], rows[places].tolist(), strict=True)))
    return ticks if len(places) == len(names) else [replace(t, is_exhaustive=False) for t in ticks]
