"""A column of text as categories: its blanks, and the spellings that are one value."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import markers
from cartstudio.data.cells import STORED, TEXT, Cells, Mask, as_mask
from cartstudio.data.column import Column, Typed
from cartstudio.data.phrases import quoted
from cartstudio.data.spelling import spelling_key
from cartstudio.data.table import Reading
from cartstudio.words import listing

_YES = frozenset({"yes", "y", "true", "t", "1", "ja", "oui", "si", "sí", "sim", "tak", "wahr"})
_NO = frozenset({"no", "n", "false", "f", "0", "nein", "nee", "non", "não", "nie", "falsch"})
# A lone letter means yes or no only beside its opposite.
_PARTNERS = {"n": {"y", "yes"}, "t": {"f", "false"}, "f": {"t", "true"}}
_PLACE_CODE = re.compile("[A-Z]{2}|EMEA|APAC|APJ|LATAM|MEA|ANZ")
_MOST_COMPARED = 50_000  # a column with more values is names or notes, and is only trimmed
_MOST_REMEMBERED = 1000


def as_categories(column: Column) -> Typed:
    distinct, trained = column.distinct, column.trained
    merging = column.choice.merge_spellings and (trained is None or trained.merge_spellings)
    blanks, kept = _markers(column)
    filled = distinct.filled & ~blanks
    labels = distinct.text if merging else pc.utf8_rtrim(distinct.typed, characters=STORED)
    spellings: dict[str, str] = {}
    if merging and len(distinct) <= _MOST_COMPARED:
        labels, spellings = _merged(column, filled)

    encoded = labels.filter(filled).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy().astype(np.intp)
    if column.choice.order:
        places = {label: place for place, label in enumerate(column.choice.order)}
        ranks = [places.get(label, len(places)) for label in encoded.dictionary.to_pylist()]
        order = order[np.argsort(np.array(ranks)[order], kind="stable")]
    code_of = np.empty(len(order), dtype=np.int32)
    code_of[order] = np.arange(len(order))
    codes = np.full(len(distinct), -1, dtype=np.int32)
    codes[filled] = code_of[encoded.indices.to_numpy()]
    names = encoded.dictionary.take(order)
    # The usual constructor would hold the GIL for 0.3 s a million names to learn that they differ.
    dtype = pd.CategoricalDtype._from_fastpath(  # type: ignore[attr-defined]
        pd.Index(names, dtype="str"), bool(column.choice.order)
    )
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
    return column.typed(values, reading, bool(blanks.any()) or not labels.equals(distinct.typed))


def _markers(column: Column) -> tuple[Mask, tuple[str, ...]]:
    """The texts that are blanks, and those that look like it but are values."""
    distinct, trained = column.distinct, column.trained
    short = distinct.filled & as_mask(pc.less_equal(pc.binary_length(distinct.text), 8))
    short &= as_mask(pc.match_substring_regex(distinct.text, r"^[#?<(.\\]|^[Nn][AaUu/.]"))
    found = {
        text
        for text in distinct.texts(short)
        if markers.is_blank_anywhere(text) or text in markers.SOMETIMES_BLANK
    }
    if not found:
        return np.zeros(len(distinct), dtype=bool), ()

    def among(texts: set[str]) -> Mask:
        return as_mask(pc.is_in(distinct.text, pa.array(texts, TEXT)))

    if column.choice.markers_are_blank is not None:
        blank = found if column.choice.markers_are_blank else set()
    else:
        known = {*trained.kept_markers, *trained.blank_markers} if trained else set()
        doubtful = (found & markers.SOMETIMES_BLANK) - known
        others = distinct.texts(distinct.filled & ~among(found), 300)
        real, unclear = _real_values(column, doubtful, others)
        blank = found - real - set(trained.kept_markers if trained else ())
        column.unsure = bool(doubtful)
        if unclear:
            column.note(
                f"In {column.label}, kept as a value though it may mean blank: "
                f"{column.examples(among(real))}.",
                "Read as blank",
                column.choosing(markers_are_blank=True),
            )
    column.note_blanks(among(blank), "Keep as values", column.choosing(markers_are_blank=False))
    return among(blank), tuple(sorted(found - blank))


def _real_values(column: Column, doubtful: set[str], others: list[str]) -> tuple[set[str], bool]:
    """Which of NA and . are values here, and whether that is open to doubt."""
    if _is_yes_no({spelling_key(text) for text in others}):
        return set(), False
    used_for_blanks = doubtful & column.context.blank_markers
    places = 2 * sum(bool(_PLACE_CODE.fullmatch(text)) for text in others) > len(others)
    if places and doubtful == {"NA"}:
        return doubtful, bool(used_for_blanks)
    real = doubtful if column.cells.null_count else doubtful - used_for_blanks
    return real, bool(real)


def _is_yes_no(keys: set[str]) -> bool:
    if any(letter in keys and not keys & partners for letter, partners in _PARTNERS.items()):
        return False
    return keys <= _YES | _NO and bool(keys & _YES) and bool(keys & _NO) and keys != {"0", "1"}


def _key(text: str) -> str:
    key = spelling_key(text)
    return key[:-1] if key.endswith(".") and key[-3:-1].isalpha() else key


def _merged(column: Column, filled: Mask) -> tuple[Cells, dict[str, str]]:
    """Each text's label, which is the spelling used in training, or else the most used one."""
    distinct, trained = column.distinct, column.trained
    typed, texts = distinct.typed.to_pylist(), distinct.text.to_pylist()
    keys = {int(place): _key(texts[place]) for place in np.flatnonzero(filled)}
    known = {_key(value): value for value in trained.values} if trained else {}
    if trained:
        known |= {_key(spelling): value for spelling, value in trained.spellings.items()}
        known = _without_zeros(trained.values) | known
    if _is_yes_no({*keys.values(), *known}):
        keys = {place: "yes" if key in _YES else "no" for place, key in keys.items()}
        known = {"yes" if key in _YES else "no": value for key, value in known.items()}
    groups = defaultdict(list)
    for place, key in keys.items():
        groups[key].append(place)

    labels, changed = list(texts), np.zeros(len(texts), dtype=bool)
    for key, places in groups.items():
        if len(places) == 1 and key not in known:
            continue
        uses: dict[str, int] = defaultdict(int)
        for place in places:
            uses[texts[place]] += int(distinct.counts[place])
        label = known.get(key) or max(uses, key=lambda text: (uses[text], text))
        several = len({typed[place].rstrip(STORED) for place in places}) > 1
        for place in places:
            labels[place] = label
            changed[place] = (typed[place].rstrip(STORED) if several else texts[place]) != label
    spellings = {typed[place].rstrip(STORED): labels[place] for place in np.flatnonzero(changed)}
    if spellings:
        pairs = [f"“{old[:40]}” into {quoted(new)}" for old, new in spellings.items()]
        column.note(
            f"In {column.label}, spellings of the same value were merged in "
            f"{column.rows(changed)}: {listing(pairs, most=4).replace(chr(10), ' ')}.",
            "Keep them apart",
            column.choosing(merge_spellings=False),
        )
    return pa.array(labels, TEXT), spellings


def _without_zeros(values: tuple[str, ...]) -> dict[str, str]:
    """How codes look after a trip through a spreadsheet or a program: 007 as 7 or 7.0."""
    codes = [value for value in values if value.isascii() and value.isdigit()]
    bare = {value.lstrip("0") or "0": value for value in codes}
    if len(bare) < len(codes):
        return {}
    return bare | {f"{number}.0": value for number, value in bare.items()}
