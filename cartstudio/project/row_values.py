"""The column that gives each row's own value, when a cut-off counts money."""

import numpy as np

from cartstudio.data.matching import match_columns
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.project.source import Source
from cartstudio.tree.core.dataset import find_columns
from cartstudio.tree.core.kernels.records import Floats


def value_columns(source: Source, target: str) -> list[str]:
    """Return the columns that could give a row's value."""
    return [
        name
        for name, reading in source.readings.items()
        if reading.kind == "number" and name != target and not _gives_away(source, name)
    ]


def find_value_column(source: Source, target: str, name: str) -> str:
    """Return the project's own spelling of the column. One that cannot give values is refused."""
    if source.table is not None:
        (name,) = find_columns(source.table.frame, [name])
    elif not (found := match_columns([name], list(source.readings))):
        return name  # A tree without its rows does not know every column.
    else:
        name = found[name]
    if name == target or _gives_away(source, name):
        raise CartStudioError(message("settings.value_follows_target", column=name, target=target))
    if name not in value_columns(source, target) or (
        source.table is not None and values_in(source.table, name) is None
    ):
        raise CartStudioError(message("settings.value_not_numbers", column=name))
    return name


def values_in(table: Table | None, name: str | None) -> Floats | None:
    """Give each row's value, with NaN for a blank. It is None if the table has none at all."""
    if table is None or name is None or name not in table.frame:
        return None
    if table.readings[name].kind != "number":
        return None
    values = table.frame[name].to_numpy(float, na_value=np.nan)
    is_known = np.isfinite(values)
    return np.where(is_known, values, np.nan) if is_known.any() else None


def _gives_away(source: Source, name: str) -> bool:
    """A value that is known only after the outcome would rank the hits first, and flatter."""
    role = source.roles.of(name)
    return role.is_leak and role.role == "aside"
