"""Whether a column's codes stand for categories, going by what its file declares."""

from cartstudio.data.cells import MOMENT, Distinct, encoded_text, labelled, matches
from cartstudio.data.type_inference.raw_column import RawColumn
from cartstudio.data.values.ordered_scales import is_non_answer, non_answers, words_recur

_MOST_BARE_CODES = 30  # SPSS calls many a measurement nominal, only because nobody said otherwise.
_SCALE_STEPS = range(3, 13)


def settle_labels(column: RawColumn) -> bool:
    """Puts the labels in place of codes for categories, and says whether that is what they are."""
    declared = column.declared
    may_be_codes = declared.labels or declared.order or declared.measure in ("nominal", "ordinal")
    if column.cells.type == MOMENT or not may_be_codes:
        return False
    is_category = column.kind == "category" or (column.kind is None and _are_categories(column))
    if declared.labels and (is_category or "labelled-number" in column.unknown_forms):
        column.codes = encoded_text(column.cells)
        column.cells = labelled(column.cells, declared.labels)
    return is_category


def _are_categories(column: RawColumn) -> bool:
    declared = column.declared
    if declared.order:
        return True
    distinct = Distinct(encoded_text(column.cells))
    if not matches(distinct.text.filter(distinct.filled), r"^-?[\d.]+(e[-+]?\d+)?$").all():
        return any(text in declared.labels for text in distinct.texts(distinct.filled, 1000))
    unanswered = [code for code, label in declared.labels.items() if is_non_answer(label)]
    answers = distinct.filled & ~distinct.among(unanswered)
    named = (answers & distinct.among(list(declared.labels))).sum()
    if named:  # A label at each end of a scale, or on 0 alone, leaves it numbers.
        return bool(named >= (0.5 if declared.measure == "nominal" else 0.75) * answers.sum())
    is_whole = not matches(distinct.text, r"\.").any()
    return declared.measure == "nominal" and is_whole and len(distinct) <= _MOST_BARE_CODES


def declared_order(column: RawColumn, worded: tuple[str, ...]) -> tuple[str, ...]:
    """That of the codes, if they are a scale. `worded` is the order that the labels' words give."""
    declared = column.declared
    if column.codes is None:
        return declared.order
    codes = Distinct(column.codes).text
    is_ordinal = declared.measure == "ordinal"
    is_numeric = matches(codes, r"^-?\d+(\.\d+)?$").all()
    if not (is_ordinal or is_numeric):
        return declared.order
    ordered = sorted(codes.to_pylist(), key=float if is_numeric else str)
    labels = [declared.labels.get(code, code).strip() for code in ordered]
    last = non_answers(labels)
    steps = [label for label in labels if label not in last]
    if is_ordinal or _are_a_scale(steps, worded, declared.measure == "scale"):
        return (*steps, *last)
    return declared.order


def _are_a_scale(steps: list[str], worded: tuple[str, ...], is_marked: bool) -> bool:
    """Regions and brands have codes too, so the file or the labels must speak for an order."""
    if worded:
        known = [label for label in worded if label in steps]
        return steps in (known, known[::-1])
    # Programs that turn text into codes number it by the alphabet.
    if len(steps) not in _SCALE_STEPS or steps == sorted(steps):
        return False
    return is_marked or words_recur(steps)
