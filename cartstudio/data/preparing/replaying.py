"""Making the prepared columns from any table that has the raw ones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from cartstudio.data.preparing.computing import computed
from cartstudio.data.preparing.periods import clauses_of, open_ended, scope_of
from cartstudio.data.steps import NewColumn, Rename
from cartstudio.data.table import Derivation, ImportOptions, Input, Reading, Table, frame_of
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice


def raw_inputs(derivation: Derivation) -> Iterator[Input]:
    for each in derivation.inputs:
        if each.reading.derivation:
            yield from raw_inputs(each.reading.derivation)
        else:
            yield each


def raw_readings(
    readings: Mapping[str, Reading], scope: Derivation | None = None
) -> dict[str, Reading]:
    """Return the columns that a file must have for these to be made, and for the filter to be
    applied.
    """
    raw = {name: reading for name, reading in readings.items() if not reading.derivation}
    for derivation in filter(None, [*(each.derivation for each in readings.values()), scope]):
        for each in raw_inputs(derivation):
            first = raw.get(each.name)
            # A tree without its rows keeps only the kind of a column that it does not ask about.
            if first is None or first == Reading(first.kind):
                first = raw[each.name] = each.reading
            # Each input knows only the labels that its own step asks about.
            if not each.reading.declared.labels.keys() <= first.declared.labels.keys():
                labels = {**each.reading.declared.labels, **first.declared.labels}
                raw[each.name] = replace(first, declared=replace(first.declared, labels=labels))
    return raw


def sharing_a_source(readings: Mapping[str, Reading], name: str) -> list[str]:
    """Return the other columns that this one is made from, or that are made from it or its
    sources.
    """
    if not any(reading.derivation for reading in readings.values()):
        return []
    sources = {each: raw_readings({each: reading}).keys() for each, reading in readings.items()}
    return [each for each in readings if each != name and sources[each] & sources[name]]


def replayed(raw: Table, readings: Mapping[str, Reading], scope: Derivation | None) -> Table:
    """Return a table of the columns that can be made.

    It has every row; `Table.inside` filters them.
    """
    if scope is None and not any(reading.derivation for reading in readings.values()):
        return raw
    notices = list(raw.notices)

    def lacking(derivation: Derivation) -> list[str]:
        return [each.name for each in raw_inputs(derivation) if each.name not in raw.readings]

    def inputs_of(derivation: Derivation) -> list[pd.Series]:
        return [
            computed(made, inputs_of(made))
            if (made := each.reading.derivation)
            else raw.frame[each.name]
            for each in derivation.inputs
        ]

    is_inside = None
    if scope and not lacking(scope):
        is_inside = computed(scope, inputs_of(scope)).to_numpy()

    columns = {}
    own = {}
    originals = {}
    for name, reading in readings.items():
        derivation = reading.derivation
        if derivation is None or isinstance(derivation.step, Rename):
            source = derivation.inputs[0].name if derivation else name
            if source in raw.readings:
                columns[name] = raw.frame[source].array
                read = raw.readings[source]
                own[name] = replace(read, tick=None, derivation=derivation) if derivation else read
                if source in raw.originals:
                    originals[name] = raw.originals[source].array
        elif not lacking(derivation):
            inputs = inputs_of(derivation)
            columns[name] = computed(derivation, inputs).array
            own[name] = reading
            if isinstance(derivation.step, NewColumn) and derivation.step.operation == "ratio":
                divisors = inputs[1] if is_inside is None else inputs[1][is_inside]
                notices += _division_notices(name, int((divisors == 0).sum()))
    return replace(
        raw,
        frame=frame_of(columns, len(raw.frame)),
        originals=frame_of(originals, len(raw.frame)),
        readings=own,
        notices=tuple(notices),
        source=raw,
        scope=scope,
        is_inside=is_inside,
    )


def prepared_like(test: Table, training: Table) -> Table:
    """Return the rows of a raw test file that training's filters would keep."""
    table = replayed(test, training.readings, training.scope).inside
    if not len(table.frame):  # It may be from a later period.
        later = scope_of(open_ended(clauses_of(training.scope)))
        table = replayed(test, training.readings, later).inside
    if training.scope and not len(table.frame):
        raise CartStudioError(message("preparing.no_test_row_left", file=test.name))
    if missing := [name for name in raw_readings({}, training.scope) if name not in test.readings]:
        notice = Notice[ImportOptions]("preparing.filter_column_lacking", "", {"name": missing[0]})
        table = replace(table, notices=(*table.notices, notice))
    return table


def _division_notices(name: str, rows: int) -> list[Notice[ImportOptions]]:
    return [Notice("preparing.divided_by_zero", name, {"count": rows})] if rows else []
