"""The settings and options that a command's flags ask for."""

import argparse
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from cartstudio.batch.flags import NO_COLUMN

if TYPE_CHECKING:
    from cartstudio.data.table import ImportOptions
    from cartstudio.tree.explain.cut_off import CutOff


def cut_off_of(asked: argparse.Namespace) -> "CutOff | None":
    from cartstudio.tree.explain.cut_off import CutOff

    money = asked.value, asked.cost, asked.value_column
    if all(each is None for each in (asked.cut_off, *money, asked.success)):
        return None
    text = "profit" if asked.cut_off is None else asked.cut_off
    return CutOff.parse(text, *money, success=1.0 if asked.success is None else asked.success)


def made(kind: Any, asked: argparse.Namespace) -> Any:
    """Return an instance of the dataclass, with the values of the flags that were given for it."""
    return kind(**given(kind, asked))


def given(kind: Any, asked: argparse.Namespace) -> dict[str, Any]:
    """Return the values of those flags that were given and are named after a field of the
    dataclass.
    """
    flags = {each.name: getattr(asked, each.name, None) for each in fields(kind)}
    return {name: None if v == NO_COLUMN else v for name, v in flags.items() if v is not None}


def import_options(
    asked: argparse.Namespace, like: "ImportOptions | None" = None
) -> "ImportOptions":
    from cartstudio.data.table import ColumnChoice, ImportOptions

    columns = {name: ColumnChoice(kind=kind) for name, kind in asked.type}
    for name, order in asked.order:
        columns[name] = ColumnChoice("category", tuple(part.strip() for part in order.split(",")))
    like = like or ImportOptions()
    chosen = {name: v for name, v in given(ImportOptions, asked).items() if v is not False}
    return replace(like, **chosen, columns={**like.columns, **columns})
