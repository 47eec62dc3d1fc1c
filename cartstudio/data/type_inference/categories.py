"""A column of text as categories: its blanks, and the spellings that are one value."""

import math
import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import STORED, TEXT, Cells, Distinct, Indices, Mask, matches
from cartstudio.data.table import Reading
from cartstudio.data.type_inference.labels import declared_order
from cartstudio.data.type_inference.raw_column import QUOTED_LENGTH, RawColumn, TypedColumn
from cartstudio.data.values import blank_markers
from cartstudio.data.values.category_lookup import YES, CategoryLookup, category_key, is_yes_no
from cartstudio.data.values.ordered_scales import MOST_STEPS, scale_order
from cartstudio.data.values.spelling import spelling_key
from cartstudio.messages import message, some

_LEADING_NUMBER = re.compile(r"[<>]? ?([0-9]{1,9})")
_MARKER = f"(?i)^({'|'.join(map(re.escape, sorted(blank_markers.ALL)))})$"
_PLACE_CODE = hints.regex("blanks.places")
_MOST_COMPARED = 50_000  # A column with more values is names or notes, and is only trimmed.
_MOST_REMEMBERED = 1000


def type_categories(column: RawColumn) -> TypedColumn:
    distinct = column.distinct
    trained = column.trained
    merging = column.choice.merge_spellings and (trained is None or trained.merge_spellings)
    blanks, kept = _blanks_and_kept(column)
    filled = distinct.filled & ~blanks
    labels = distinct.text if merging else pc.utf8_rtrim(distinct.raw, characters=STORED)
    spellings: dict[str, str] = {}
    if merging and len(distinct) <= _MOST_COMPARED:
        labels, spellings = _merged(column, filled)

    encoded = labels.filter(filled).dictionary_encode()
    order = _usual_order(encoded.dictionary)
    if scale := _scale(column, encoded.dictionary):
        places = {label: place for place, label in enumerate(scale)}
        ranks = [places.get(label, len(places)) for label in encoded.dictionary.to_pylist()]
        order = order[np.argsort(np.array(ranks)[order], kind="stable")]
    code_of = np.empty(len(order), dtype=np.int32)
    code_of[order] = np.arange(len(order))
    codes = np.full(len(distinct), -1, dtype=np.min_scalar_type(-len(order) - 2))
    codes[filled] = code_of[encoded.indices.to_numpy()]
    names = encoded.dictionary.take(order)
    index = pd.Index(names, dtype="str")
    dtype = pd.CategoricalDtype(index, ordered=bool(scale))
    values = pd.Categorical.from_codes(distinct.by_row(codes, -1), dtype=dtype, validate=False)
    repeating = len(names) <= min(_MOST_REMEMBERED, distinct.rows(filled) / 2)
    reading = Reading(
        "category",
        merging,
        blank_markers=tuple(sorted(set(distinct.texts(blanks)))),
        spellings=spellings,
        kept_markers=kept,
        values=tuple(names.to_pylist()) if repeating else (),
    )
    return column.finish(values, reading, bool(blanks.any()) or not labels.equals(distinct.raw))


def _usual_order(names: Cells) -> Indices:
    """Return the order of the alphabet, but a few values that start with numbers go by those
    numbers.
    """
    order: Indices = pc.sort_indices(names).to_numpy().astype(np.intp)
    if len(names) > MOST_STEPS:
        return order
    found = map(_LEADING_NUMBER.match, names.take(order).to_pylist())
    numbers = [float(each[1]) - each[0].startswith("<") / 2 if each else np.inf for each in found]
    return order[np.argsort(numbers, kind="stable")]


def _scale(column: RawColumn, names: Cells) -> tuple[str, ...]:
    """Return the order of the values. One who asks for categories and gives no order wants none."""
    if column.choice.order or column.choice.kind:
        return column.choice.order
    worded = scale_order(sorted(names.to_pylist())) if len(names) <= MOST_STEPS else ()
    return declared_order(column, worded) or worded


def _blanks_and_kept(column: RawColumn) -> tuple[Mask, tuple[str, ...]]:
    """Return the texts that are blanks, and those that look like it but are values."""
    distinct = column.distinct
    trained = column.trained
    # This is a quick first filter.
    short = distinct.short(blank_markers.LONGEST) & matches(distinct.text, _MARKER)
    found = {
        text
        for text in distinct.texts(short)
        if blank_markers.is_blank_anywhere(text) or text in blank_markers.SOMETIMES_BLANK
    }
    if not found:
        return np.zeros(len(distinct), dtype=bool), ()

    if column.choice.markers_are_blank is not None:
        blank = found if column.choice.markers_are_blank else set()
    elif trained:
        blank = set(filter(CategoryLookup(trained.values, trained).is_blank, found))
    else:
        doubtful = found & blank_markers.SOMETIMES_BLANK
        others = distinct.texts(distinct.filled & ~distinct.among(found), 300)
        real, unclear = _real_values(column, doubtful, others)
        blank = found - real
        column.unsure = bool(doubtful)
        if unclear:
            column.note(
                "values.perhaps_blank",
                column.remedy(message("values.read_as_blank"), markers_are_blank=True),
                markers=column.examples(distinct.among(real)),
            )
    blanks = distinct.among(blank)
    column.note_blanks(
        blanks, column.remedy(message("values.keep_as_values"), markers_are_blank=False)
    )
    return blanks, tuple(sorted(found - blank))


def _real_values(column: RawColumn, doubtful: set[str], others: list[str]) -> tuple[set[str], bool]:
    """Find which of NA and . are values here, and whether that is open to doubt."""
    if is_yes_no({spelling_key(text) for text in others}):
        return set(), False
    used_for_blanks = doubtful & column.context.blank_markers
    places = 2 * sum(bool(_PLACE_CODE.fullmatch(text)) for text in others) > len(others)
    if places and doubtful == {"NA"}:
        return doubtful, bool(used_for_blanks)
    real = doubtful if column.cells.null_count else doubtful - used_for_blanks
    return real, bool(real)


def _known_labels(texts: list[str], filled: Mask, trained: Reading) -> tuple[list[str], Mask]:
    """Return the spelling that training used for each text, and where that differs."""
    lookup = CategoryLookup(trained.values, trained)
    labels = list(texts)
    for place in np.flatnonzero(filled):
        if not math.isnan(code := lookup.find(texts[place])):
            labels[place] = trained.values[int(code)]
    return labels, np.array(labels, dtype=object) != np.array(texts, dtype=object)


def _commonest_labels(
    distinct: Distinct, raw: list[str], texts: list[str], filled: Mask, key_of: Callable[..., str]
) -> tuple[list[str], Mask]:
    """Return the most used spelling of each text, and where that differs."""
    keys = {int(place): key_of(texts[place]) for place in np.flatnonzero(filled)}
    if is_yes_no(set(keys.values())):
        keys = {place: "yes" if key in YES else "no" for place, key in keys.items()}
    groups = defaultdict(list)
    for place, key in keys.items():
        groups[key].append(place)
    labels = list(texts)
    changed = np.zeros(len(texts), dtype=bool)
    for places in (places for places in groups.values() if len(places) > 1):
        uses: dict[str, int] = defaultdict(int)
        for place in places:
            uses[texts[place]] += int(distinct.counts[place])
        label = max(uses, key=lambda text: (uses[text], text))
        several = len({raw[place].rstrip(STORED) for place in places}) > 1
        for place in places:
            labels[place] = label
            changed[place] = (raw[place].rstrip(STORED) if several else texts[place]) != label
    return labels, changed


def _merged(column: RawColumn, filled: Mask) -> tuple[Cells, dict[str, str]]:
    """Give each text's label, and the spellings that joined another."""
    raw = column.distinct.raw.to_pylist()
    texts = column.distinct.text.to_pylist()
    if column.trained:
        labels, changed = _known_labels(texts, filled, column.trained)
    else:
        key_of = str if column.declared.keeps_case else category_key
        labels, changed = _commonest_labels(column.distinct, raw, texts, filled, key_of)
    spellings = {raw[place].rstrip(STORED): labels[place] for place in np.flatnonzero(changed)}
    if spellings:
        pairs = [(old[: QUOTED_LENGTH - 1], new[:QUOTED_LENGTH]) for old, new in spellings.items()]
        column.note(
            "values.spellings_merged",
            column.remedy(message("values.keep_apart"), merge_spellings=False),
            facts={"rows": column.rows(changed)},
            pairs=some(pairs),
        )
    return pa.array(labels, TEXT), spellings
