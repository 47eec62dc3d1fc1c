"""From a table and its steps to the prepared table, whose readings say how each column is made."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, partial
from operator import getitem
from typing import Any

import numpy as np
from msgspec import structs, to_builtins

from cartstudio.data.cells import Mask
from cartstudio.data.preparing.computing import categories_of, computed, distinct_texts
from cartstudio.data.preparing.narrowing import are_yes_and_no, narrowed_input, without_strays
from cartstudio.data.preparing.replaying import replayed
from cartstudio.data.preparing.withholding import stated_and_kept, without_rare_values
from cartstudio.data.steps import (
    ARITHMETIC,
    DATE_PARTS,
    Condition,
    Filter,
    NewColumn,
    Recode,
    Rename,
    Scale,
    StatedCondition,
    Step,
)
from cartstudio.data.table import Derivation, Input, Kind, Reading, Shareable, Table
from cartstudio.data.values.category_lookup import CategoryLookup
from cartstudio.data.values.spelling import heading_key
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.progress import Progress

# The kind of message for a column that holds none of these.
_WRONG_KIND: dict[tuple[str, ...], str] = {
    ("number",): "preparing.not_numbers",
    ("date",): "preparing.not_dates",
    ("duration",): "preparing.not_times",
    ("category",): "preparing.not_categories",
    ("category", "number"): "preparing.not_categories_or_numbers",
}


def prepare(table: Table, steps: Sequence[Step], progress: Progress | None = None) -> Table:
    """Starts from the table as it was read. A step that does not fit is skipped, but kept."""
    raw = table.raw
    if not steps:
        return raw
    plan = _Plan(raw)
    sharing = _Sharing(plan)
    skipped = {}
    notices = list(raw.notices)
    for at, step in enumerate(steps):
        (progress or Progress()).report(message("preparing.preparing"), at / len(steps))
        try:
            after = plan.after(step)
        except CartStudioError as error:
            skipped[at] = error.message
            cells = {"step": to_builtins(step)}
            notices.append(Notice("preparing.skipped", "", {"reason": error.message}, cells))
        else:
            sharing.add(at, step, plan, after)
            plan = after
    prepared = replayed(replace(raw, notices=tuple(notices)), plan.readings, plan.scope)
    if plan.scope and not len(prepared.inside.frame):
        raise CartStudioError(message("preparing.no_row_left", filter=to_builtins(plan.scope.step)))
    return replace(
        prepared.inside, source=raw, steps=tuple(steps), skipped=skipped, shareable=sharing.result()
    )


def kinds_taken(operation: str) -> tuple[Kind, ...]:
    if operation in (*ARITHMETIC, "ranges"):
        return ("number",)
    if operation in (*DATE_PARTS, "days"):
        return ("date",)
    return ("category",) if operation == "contains" else ("number", "date", "duration", "category")


class _Plan:
    """The columns after the steps so far. Filters wait until the end, so it has every row."""

    def __init__(self, raw: Table) -> None:
        self.readings = dict(raw.readings)
        self.scope: Derivation | None = None
        # Each is worked out only if a later step looks at its values.
        self._columns: dict[str, Callable[[], Any]] = {
            name: partial(getitem, raw.frame, name) for name in raw.readings
        }

    def after(self, step: Step) -> "_Plan":
        plan = copy(self)
        plan.readings = dict(self.readings)
        plan._columns = dict(self._columns)
        plan._add(step)
        return plan

    def column(self, name: str) -> Any:
        return self._columns[self._find(name)]()

    def meets(self, condition: Condition) -> Mask:
        alone = copy(self)
        alone.scope = None
        scope = alone.after(Filter((condition,))).scope
        assert scope is not None
        return computed(scope, [self.column(condition.column)]).to_numpy()

    def _add(self, step: Step) -> None:
        names = list(map(self._find, step.columns))
        match step:
            case Filter():
                self._filter(step, names)
            case NewColumn():
                self._new_column(step, names)
            case Rename():
                self._rename(step, names[0])
            case Recode():
                for name in names:
                    self._require(name, ("category", "number"))
                for name in dict.fromkeys(names):
                    self._recode(structs.replace(step, columns=(name,)), name)

    def _find(self, name: str) -> str:
        if name in self.readings:
            return name
        alike = [each for each in self.readings if heading_key(each) == heading_key(name)]
        if len(alike) != 1:
            raise CartStudioError(message("preparing.no_such_column", column=name))
        return alike[0]

    def _require(self, name: str, kinds: Sequence[str]) -> None:
        if self.readings[name].kind not in kinds:
            raise CartStudioError(message(_WRONG_KIND[tuple(kinds)], column=name))

    def _require_free(self, name: str, but: str | None = None) -> None:
        if not name.strip():
            raise CartStudioError(message("preparing.no_name"))
        if any(heading_key(each) == heading_key(name) for each in self.readings if each != but):
            raise CartStudioError(message("preparing.name_taken", column=name))

    def _input(self, name: str, scale: Scale | None = None, values: Sequence[str] = ()) -> Input:
        """Return the column as a step's input, with only the values needed to recognise
        `values`.
        """
        reading = self.readings[name]
        column = self._columns[name]
        scale = scale or reading.kind
        if reading.derivation and isinstance(reading.derivation.step, Rename):
            name = reading.derivation.inputs[0].name
            reading = reading.derivation.inputs[0].reading
        if reading.kind != "category":
            return Input(name, reading, scale, tuple(filter(_is_number, values)))
        if reading.derivation:
            return narrowed_input(Input(name, reading, scale), values)
        present = distinct_texts(column())[1]
        own = CategoryLookup(present, reading)
        # A new name that is only another spelling of a value must not hide that value.
        known = [v for v in values if v in own.exact or np.isnan(own.find(v))]
        known = present if are_yes_and_no(present) else known + present
        return narrowed_input(Input(name, reading, scale, tuple(dict.fromkeys(known))), values)

    def _respelled(self, name: str, values: Sequence[str]) -> list[str]:
        """A step may have been made on a file that wrote its values in another case."""
        if self.readings[name].kind != "category" or not values:
            return list(values)
        texts = distinct_texts(self._columns[name]())[1]
        lookup = CategoryLookup(texts, self.readings[name])
        exact = set(values)
        found = [
            value if np.isnan(at := lookup.find(value)) else texts[int(at)] for value in values
        ]
        return [old if new in exact else new for old, new in zip(values, found, strict=True)]

    def _make(self, name: str, derivation: Derivation, names: Sequence[str], like: Reading) -> None:
        inputs = [self._columns[each] for each in names]
        self._columns[name] = cache(lambda: computed(derivation, [each() for each in inputs]))
        self.readings[name] = replace(like, derivation=derivation)

    def _filter(self, step: Filter, names: Sequence[str]) -> None:
        conditions: list[Condition] = []
        inputs = []
        for condition, name in zip(step.conditions, names, strict=True):
            scale = None
            if condition.comparison in ("in", "not in"):
                self._require(name, ("category",))
            elif condition.comparison not in ("blank", "filled"):
                scale = condition.scale
                self._require(name, ("date" if scale == "time" else scale,))
            values = self._respelled(name, condition.values)
            conditions.append(structs.replace(condition, values=tuple(values)))
            source = self._input(name, scale, values)
            inputs.append(replace(source, reading=without_strays(source.reading)))
        if self.scope and isinstance(self.scope.step, Filter):
            conditions[:0] = self.scope.step.conditions
            inputs[:0] = self.scope.inputs
        self.scope = Derivation(Filter(tuple(conditions)), tuple(inputs))

    def _new_column(self, step: NewColumn, names: Sequence[str]) -> None:
        self._require_free(step.name)
        for name in names:
            self._require(name, kinds_taken(step.operation))
        inputs = tuple(self._input(n, "time" if step.operation == "hour" else None) for n in names)
        if step.operation == "contains" and inputs[0].reading.derivation:
            raise CartStudioError(message("preparing.not_own_text", column=names[0]))
        if step.operation == "contains" and (labels := self.readings[names[0]].declared.labels):
            raise CartStudioError(
                message("preparing.labelled_codes", column=names[0], count=len(labels))
            )
        categories = categories_of(step)
        derivation = Derivation(step, inputs, categories, len(categories) > 2 or bool(step.cuts))
        self._make(step.name, derivation, names, Reading("category" if categories else "number"))

    def _rename(self, step: Rename, name: str) -> None:
        self._require_free(step.name, but=name)
        reading = self.readings[name]
        if reading.derivation is None:
            same = Derivation(step, (Input(name, reading, reading.kind),))
            reading = replace(reading, tick=None, derivation=same)
        self.readings = {
            step.name if each == name else each: reading if each == name else old
            for each, old in self.readings.items()
        }
        self._columns[step.name] = self._columns.pop(name)

    def _recode(self, step: Recode, name: str) -> None:
        olds = self._respelled(name, list(step.changes))
        step = structs.replace(step, changes=dict(zip(olds, step.changes.values(), strict=True)))
        reading = self.readings[name]
        column = self._columns[name]()
        if reading.kind == "number" and step.only_blanks:
            derivation = Derivation(step, (self._input(name, None, olds),))
            like = Reading("number", decimal=reading.decimal_mark, units=reading.units)
            self._make(name, derivation, [name], replace(like, is_weight=reading.is_weight))
            return
        present = distinct_texts(column)[1]
        named = [*olds, *filter(None, step.changes.values())]
        source = self._input(
            name, None, list(dict.fromkeys(named if step.rest else present + named))
        )
        changed = map(step.changed, [*present, *source.categories])
        categories = list(dict.fromkeys(filter(None, [*changed, step.rest])))
        ordered = [value for value in step.order if value in categories]
        categories = list(dict.fromkeys(ordered + categories))
        was_ordered = reading.kind == "number" or bool(column.cat.ordered)
        is_ordered = bool(step.order) or (was_ordered and not step.rest)
        derivation = Derivation(step, (source,), tuple(categories), is_ordered)
        self._make(name, derivation, [name], Reading("category"))


class _Sharing:
    """Follows a plan with another, whose steps name no value that points to one row."""

    def __init__(self, plan: _Plan) -> None:
        self._plan = plan  # It stays the same object until something is withheld.
        self._steps: dict[int, Step] = {}
        self._stated: list[StatedCondition] = []

    def add(self, at: int, step: Step, before: _Plan, after: _Plan) -> None:
        kept: Step | None = step
        if isinstance(step, Recode):
            kept = without_rare_values(step, list(map(before.column, step.columns)))
        elif isinstance(step, Filter):
            assert after.scope and isinstance(after.scope.step, Filter)
            # These are the step's conditions as they were respelled.
            step = Filter(after.scope.step.conditions[-len(step.conditions) :])
            conditions = tuple(filter(None, (self._kept(each, before) for each in step.conditions)))
            kept = Filter(conditions) if conditions else None
        if kept is not None:
            self._steps[at] = kept
            self._plan = after if self._plan is before and kept == step else self._plan.after(kept)

    def _kept(self, condition: Condition, plan: _Plan) -> Condition | None:
        """What is left of it for other files, or None if it picks its rows one by one."""
        stated, kept = stated_and_kept(condition, partial(plan.column, condition.column))
        is_made = plan.readings[condition.column].is_made
        self._stated.append(structs.replace(stated, is_made=is_made))
        if kept is None or (kept == condition and self._plan is plan):
            return kept
        still_meets = self._plan.meets(kept)[plan.meets(condition)]
        return kept if 2 * still_meets.sum() >= len(still_meets) else None

    def result(self) -> Shareable:
        return Shareable(self._steps, self._plan.scope, tuple(self._stated))


def _is_number(text: str) -> bool:
    try:
        return bool(np.isfinite(float(text)))
    except ValueError:
        return False
