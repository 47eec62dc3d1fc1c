"""The page's form, with one field for each raw column that the rule reads."""

import json
import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from cartstudio.data.preparing.replaying import raw_inputs
from cartstudio.data.steps import NewColumn
from cartstudio.data.table import Derivation
from cartstudio.export.code.derived_steps import as_in_file, column_of
from cartstudio.export.code.formula import input_name
from cartstudio.export.web.markup import Markup, tag
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import column_name
from cartstudio.wording.numbers import decimal_mark, group_mark, in_region
from cartstudio.wording.own_words import value_titles
from cartstudio.wording.typed import (
    as_typed,
    likely_sizes,
)
from cartstudio.wording.values import flag_text

_BLANK = " "  # The rule reads this as a blank, while an empty field has not been answered yet.
_OTHER = "\ufdd0"  # No category can be this, as Unicode keeps it out of real text.
_DATE_TYPES = {"date": "date", "time": "datetime-local"}


class Field(NamedTuple):
    name: str  # This is the raw column's own name.
    label: str
    columns: list[Column]  # Each step knows only some of its values or ticked options.
    is_searched: bool  # A step looks for a word in it, so any text may matter.
    example: str


def fields_of(project: Project) -> list[Field]:
    """Return the fields, with those first that the tree asks about soonest."""
    tree = project.tree
    splits = np.flatnonzero(~tree.is_leaf)
    examples: dict[int, str] = {}
    for node in splits[np.argsort(tree.depth[splits], kind="stable")].tolist():
        if (at := int(tree.column_at[node])) not in examples:
            examples[at] = _example(tree.schema.columns[at], tree.tests_of(node)[0]["threshold"])
    raw: dict[str, list[Column]] = defaultdict(list)
    shown: dict[str, tuple[str, str]] = {}
    searched: set[str] = set()

    def add_inputs(derivation: Derivation) -> None:
        searched.update(_searched(derivation))
        for each in map(column_of, raw_inputs(derivation)):
            raw[input_name(each)].append(each)

    for at in dict.fromkeys([*examples, *tree.used_columns]):
        own = tree.schema.columns[at]
        column = as_in_file(own)
        if column.reading.derivation:
            add_inputs(column.reading.derivation)
        else:
            raw[input_name(column)].append(column)
            shown[column.name] = column_name(tree, own.name), examples.get(at, "")
    if scope := NewRowFilter.of(project).scope:
        add_inputs(scope)
    fields = []
    for name, columns in raw.items():
        label, example = shown.get(name, (column_name(tree, name), ""))
        fields.append(Field(name, label, columns, name in searched, example))
    return fields


def _example(column: Column, threshold: float) -> str:
    """A threshold shows how values are written, and is no secret of any row."""
    if column.has_categories or not math.isfinite(threshold):
        return ""
    return as_typed(column, math.floor(threshold) if column.is_whole else float(threshold))


def _searched(derivation: Derivation) -> list[str]:
    step = derivation.step
    if isinstance(step, NewColumn) and step.operation == "contains":
        return [each.name for each in raw_inputs(derivation)]
    earlier = filter(None, (each.reading.derivation for each in derivation.inputs))
    return [name for each in earlier for name in _searched(each)]


def field_markup(field: Field) -> Markup:
    column = field.columns[0]
    unknown = _("Not known")
    if tick := column.reading.tick:
        ticks = filter(None, (each.reading.tick for each in field.columns))
        options = [(option, option) for option in dict.fromkeys(each.option for each in ticks)]
        boxes = (
            tag("label", tag("input", type="checkbox", value=value), text)
            for value, text in [*options, (_OTHER, _("None of these"))]
        )
        return tag(
            "fieldset.field",
            tag("legend.name", field.label, data_unknown=unknown),
            *boxes,
            data_column=field.name,
            data_separator=tick.separators[0],
        )
    if column.has_categories and not field.is_searched:
        names = dict.fromkeys(name for each in field.columns for name in each.categories)
        titles = zip(names, value_titles(column, names), strict=True)
        control = _choice([*titles, (_OTHER, _("Something else"))])
    elif column.is_flag:
        control = _choice([("1", flag_text(True)), ("0", flag_text(False))])
    else:
        hint = _("such as {example}", example=field.example) if field.example else None
        control = tag("input", type=_DATE_TYPES.get(column.kind, "text"), placeholder=hint)
    label = tag("span.name", field.label, data_unknown=unknown)
    is_typed_number = column.kind == "number" and not column.is_flag
    marks = _marks(column, field.label) if is_typed_number else None
    return tag("label.field", label, control, data_column=field.name, data_number=marks)


def _marks(column: Column, label: str) -> str:
    """Give what `form.js` needs to read a number as `wording/typed.py` does."""
    return json.dumps(
        {
            "decimal": decimal_mark(),
            "group": group_mark(),
            "inFile": column.reading.decimal_mark,
            "sizes": likely_sizes(column.reading),
            "ifAmbiguous": _(
                "The number for {column} can be read in two ways. Type it as {large} or {small}.",
                column=label,
                large="1234",
                small=in_region("1.2340"),
            ),
        }
    )


def _choice(options: list[tuple[str, str]]) -> Markup:
    listed = [("", ""), *options, (_BLANK, _("Not known"))]
    return tag("select", *(tag("option", text, value=value) for value, text in listed))
