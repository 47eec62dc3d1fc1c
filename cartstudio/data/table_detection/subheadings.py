"""Further heading rows under the first: questions, options, types and a program's own tags."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from cartstudio.data import hints
from cartstudio.data.table import Declared
from cartstudio.data.table_detection.row_profile import Row, RowProfile, filled
from cartstudio.data.values.blank_markers import is_blank_quantity
from cartstudio.data.values.category_lookup import NO, YES

MOST_SUBHEADINGS = 2
_TAG = re.compile(r"""\{\s*["']\w+["']\s*:.*\}""")
_TYPE = hints.regex("rows.types", re.I)
_ROLE = re.compile(rf"(?i){hints.pattern('rows.roles')}( .*=.*)?")
_ANSWER = hints.regex("rows.answers", re.I)
_CODE = re.compile(r"(?i)[a-z]{1,3}_?\d[\w.#]*")


def is_subheading(row: Row) -> bool:
    return sum(1 for text in row if _ANSWER.fullmatch(text)) > 1


def count_subheadings(headings: Row, rows: Sequence[Row], known: Collection[str] | None) -> int:
    """How many of the top `rows` are headings. `known` are a tree's values, when classifying."""
    for count in range(min(MOST_SUBHEADINGS, len(rows) - 1), 0, -1):
        *upper, last = rows[:count]
        body = rows[count:]
        if known and any(
            sum(text in known for text in row) > filled(row) / 2 for row in rows[:count]
        ):
            continue
        if _all(_TAG, last) and filled(last) > 1 and not _all(_TAG, body[0]):
            return count
        if upper and _are_roles(last) and _are_types(upper[0], body):
            return count
        if all(
            _are_types(row, body) or _describes(row, headings, body, known) for row in rows[:count]
        ):
            return count
    return 0


def _all(pattern: re.Pattern[str], row: Row) -> bool:
    return any(row) and all(pattern.fullmatch(text) for text in row if text)


def _are_roles(row: Row) -> bool:
    return _all(_ROLE, row)


def _are_types(row: Row, body: Sequence[Row]) -> bool:
    """A column's type may also be given as the list of its values."""
    columns = [set(column) for column in zip(*body, strict=True)]
    typed = [
        text not in seen and bool(_TYPE.fullmatch(text) or seen - {"", "?"} <= set(text.split()))
        for text, seen in zip(row, columns, strict=True)
    ]
    repeats = any(len(seen) <= len(body) / 2 for seen in columns) or len(body) < 4
    has_word = any(map(_TYPE.fullmatch, row))
    return (
        len(row) > 1 and all(typed) and has_word and (repeats or bool(RowProfile(body).quantities))
    )


def _describes(row: Row, headings: Row, body: Sequence[Row], known: Collection[str] | None) -> bool:
    if filled(row) < 2 or row == headings:
        return False
    if is_subheading(row) and not is_subheading(body[0]):
        return True
    profile = RowProfile(body)
    if profile.values(row):
        return False
    # An option of a tick-all question heads a column that holds nothing else.
    columns = [set(column) - {""} for column in zip(*body, strict=True)]
    options = [at for at, seen in enumerate(columns) if seen == {row[at]}]
    if any(row[at] in columns[at] for at in profile.texts if at not in options):
        return False
    if any(not headings[at] for at in options) and profile.quantities:
        return True
    if any(text.lower() in YES | NO or (text and is_blank_quantity(text)) for text in row):
        return False
    questions = [text for code, text in zip(headings, row, strict=True) if _CODE.fullmatch(code)]
    if len(questions) > 1 and all(text.endswith("?") and " " in text for text in questions):
        return not any(text.endswith("?") for text in body[0])
    closed = [at for at in profile.texts if row[at] and 5 * len(columns[at]) <= len(body)]
    is_wordy = len(questions) > 1 and all(" " in text for text in questions)
    return known is None and len(closed) > 1 and (is_wordy or profile.words(row) > 0)


def titles_from(headings: Row, subheadings: Sequence[Row]) -> dict[int, str]:
    """Finds better names: a question for its code, or a question with each of its options."""
    first = subheadings[0]
    if _all(_TYPE, first) or _all(_TAG, first):
        return {}
    names = {}
    question = ""
    for at, (heading, text) in enumerate(zip(headings, first, strict=True)):
        question = heading or question
        is_shared = not heading or (at + 1 < len(first) and first[at + 1] and not headings[at + 1])
        if not text or _ANSWER.fullmatch(text):
            continue
        if is_shared:
            names[at] = f"{question}: {text}" if question else text
        elif _CODE.fullmatch(heading) and (" " in text or len(subheadings) > 1):
            names[at] = text
    return names


def declarations(subheadings: Sequence[Row]) -> dict[int, Declared]:
    if not any(map(_TYPE.fullmatch, subheadings[0])):
        return {}
    roles = subheadings[-1] if len(subheadings) > 1 else ("",) * len(subheadings[0])
    nominal = ("d", "discrete", "nominal", "categorical", "factor")
    return {
        at: Declared(
            measure="nominal" if kind.lower() in nominal else None,
            role="target"
            if role in ("class", "c")
            else "weight"
            if role in ("weight", "w")
            else None,
        )
        for at, (kind, role) in enumerate(zip(subheadings[0], roles, strict=True))
    }


def with_titles(headings: Row, better: dict[int, str]) -> tuple[Row, dict[int, str]]:
    """Gives the headings to show, and those they replace. Equal titles keep their codes too."""
    tidy = {at: " ".join(title.split()) for at, title in better.items() if title.strip()}
    uses = Counter(tidy.get(at, heading) for at, heading in enumerate(headings))
    shown = list(headings)
    for at, title in tidy.items():
        is_taken = uses[title] > 1 or (title != headings[at] and title in headings)
        shown[at] = f"{title} ({headings[at]})" if is_taken and headings[at] else title
    return shown, {at: headings[at] for at in tidy if headings[at]}
