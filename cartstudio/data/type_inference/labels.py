"""Whether a column's codes stand for categories, going by what its file declares."""

from cartstudio.data.cells import MOMENT, Distinct, encoded_text, labelled, matches
from cartstudio.data.type_inference.raw_column import RawColumn
from cartstudio.data.values.ordered_scales import is_non_answer

_MOST_BARE_CODES = 30  # SPSS calls many a measurement nominal, only because nobody said otherwise


def settle_labels(column: RawColumn) -> bool:
    """Puts the labels in place of codes for categories, and says whether that is what they are."""
    declared = column.declared
    if column.cells.type == MOMENT or not (declared.labels or declared.measure or declared.order):
        return False
    is_category = not column.old_rules and (
        column.kind == "category" or (column.kind is None and _are_categories(column))
    )
    if declared.labels and (is_category or column.old_rules):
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
    non_answers = [code for code, label in declared.labels.items() if is_non_answer(label)]
    answers = distinct.filled & ~distinct.among(non_answers)
    named = (answers & distinct.among(list(declared.labels))).sum()
    if named:  # a label at each end of a scale, or on 0 alone, leaves it numbers
        return bool(named >= (0.5 if declared.measure == "nominal" else 0.75) * answers.sum())
    is_whole = not matches(distinct.text, r"\.").any()
    return declared.measure == "nominal" and is_whole and len(distinct) <= _MOST_BARE_CODES


def declared_order(column: RawColumn) -> tuple[str, ...]:
    declared = column.declared
    if declared.measure != "ordinal" or column.codes is None:
        return declared.order
    codes = Distinct(column.codes).text
    is_numeric = matches(codes, r"^-?\d+(\.\d+)?$").all()
    ordered = sorted(codes.to_pylist(), key=float if is_numeric else str)
    labels = (declared.labels.get(code, code).strip() for code in ordered)
    return tuple(sorted(labels, key=is_non_answer))
