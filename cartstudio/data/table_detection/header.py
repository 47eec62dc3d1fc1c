"""Which row holds the headings, and the names that the columns get from it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median_low

from cartstudio.data.table import ImportOptions
from cartstudio.data.table_detection.row_profile import Row, RowProfile, filled, looks_like_quantity
from cartstudio.data.table_detection.subheadings import is_subheading
from cartstudio.data.values.spelling import heading_key
from cartstudio.messages import some
from cartstudio.notices import Notice


def find_header(
    rows: Sequence[Row], numbers: Sequence[int], expected: Collection[str]
) -> tuple[int, bool]:
    """Find where the table starts among the top filled rows, and whether it starts with
    headings.
    """
    keys = set(map(heading_key, expected))
    if keys:
        known = [len(keys.intersection(map(heading_key, row))) for row in rows]
        best = known.index(max(known))
        # A row of questions may stand under the row of their codes, and be better known.
        if best and known[best - 1] and filled(rows[best - 1]) >= filled(rows[best]) > 1:
            best -= 1
        if known[best] >= min(2, len(keys), filled(rows[best])) and known[best]:
            return best, True
    body = rows[max(len(rows) // 2 - 1, 1) :] or rows
    profile = RowProfile(body)
    usual = median_low(map(filled, body))
    start = next(at for at, row in enumerate(rows) if 2 * filled(row) > usual)
    varieties = [len(set(row) - {""}) for row in rows]
    for at in range(start + 1, len(rows) - 1):
        after_gap = numbers[at] > numbers[at - 1] + 1
        if _outranks(rows, varieties, start, at, profile, after_gap):
            start = at
    if start and is_subheading(rows[start]):
        return start - 1, True
    below = RowProfile(rows[start + 1 :])
    if _heads_with_years(rows[start], rows[start + 1 :], below):
        return start, True
    if not _is_data(rows[start], below):
        return start, True
    above = rows[start - 1] if start and numbers[start - 1] == numbers[start] - 1 else None
    if above and any(above[1:]) and not below.values(above) and not below.familiar(above):
        return start - 1, True  # Most of the headings are empty.
    return start, False


def _outranks(
    rows: Sequence[Row],
    varieties: Sequence[int],
    start: int,
    at: int,
    profile: RowProfile,
    after_gap: bool,
) -> bool:
    """Return whether the row `at` is the header, and all from `start` to it a preamble."""
    row = rows[at]
    lead = varieties[at] - max(varieties[start:at])
    fills_gaps = at == start + 1 and any(
        new and not old for old, new in zip(rows[start], row, strict=True)
    )
    if lead < 0 and not fills_gaps:
        return False
    if profile.familiar(row) and profile.words(row) < 2:
        return False
    if profile.words(row) > profile.values(row):
        short_preamble = after_gap and at - start < len(rows) - at
        labelled = any(text.endswith(":") for text in rows[start])
        return (
            lead > 0
            or short_preamble
            or labelled
            or (fills_gaps and 2 * profile.words(row) > len(profile.quantities))
        )
    if profile.values(row):
        return lead > 0 and _counts_up(row, profile)
    return lead > 1 or (lead > 0 and (after_gap or filled(rows[start]) == 1))


def _counts_up(row: Row, profile: RowProfile) -> bool:
    """Return whether the row counts up as headings do: 2021, 2022, 2023, or a program's 0, 1, 2."""
    cells = [row[at] for at in profile.quantities if row[at]]
    if len(cells) < 2 or not all(re.fullmatch("[0-9]{1,4}", text) for text in cells):
        return False
    values = [int(text) for text in cells]
    steps = {after - before for before, after in pairwise(values)}
    if all(1900 <= value <= 2100 for value in values):
        return len(steps) == 1 and steps <= {1, -1, 5, 10}
    return steps == {1} and values[0] in (0, 1) and len(values) > (2 if profile.texts else 3)


def _heads_with_years(row: Row, body: Sequence[Row], below: RowProfile) -> bool:
    """Return whether the row has years, in any order, above numbers that are nothing like years."""
    if not below.quantities or below.familiar(row) or len(body) < 3:
        return False
    years = [at for at in below.quantities if re.fullmatch(r"(19|20)\d\d", row[at])]
    if len(years) < below.values(row) or not (len(years) > 1 or (years and below.texts)):
        return False
    return not any(re.fullmatch(r"[12]\d{3}", other[at]) for other in body for at in years) or (
        len(years) > 2
        and len({row[at] for at in years}) == len(years)
        and not any(all(re.fullmatch(r"(19|20)\d\d", other[at]) for at in years) for other in body)
    )


def _is_data(row: Row, below: RowProfile) -> bool:
    if not below.width:
        return all(looks_like_quantity(text) for text in row if text)
    familiar = below.familiar(row)
    values = below.values(row)
    words = below.words(row)
    if words:
        return values > words and 2 * familiar > len(below.texts)
    if values:
        return familiar > 0 or not (_counts_up(row, below) or below.foreign(row))
    return 2 * familiar > len(below.texts)


def column_names(
    headings: Row, above: Row | None, columns: Sequence[int]
) -> tuple[dict[str, int], list[Notice[ImportOptions]]]:
    """Gives the columns distinct names. Group headings `above` fill gaps and tell twins apart."""
    wanted = {at: " ".join(headings[at].split()) for at in columns}
    if above:
        groups = list(above)
        for at in range(1, len(groups)):
            groups[at] = groups[at] or groups[at - 1]
        grouped = {at: " ".join(f"{groups[at]} {name}".split()) for at, name in wanted.items()}
        plain_uses = Counter(wanted.values())
        grouped_uses = Counter(grouped.values())
        for at, name in wanted.items():
            needed = plain_uses[name] > 1 if name else above[at]
            if needed and grouped_uses[grouped[at]] == 1:
                wanted[at] = grouped[at]
    names: dict[str, int] = {}
    taken = set(wanted.values())
    copies = Counter[str]()
    renamed: dict[str, list[tuple[int, str]]] = {
        "layout.repeated_names": [],
        "layout.empty_names": [],
    }
    for at, heading in wanted.items():
        name = heading
        if not heading or heading in names:
            # Not translated: trees know the column by this name.
            name = stem = heading or f"Column {at + 1}"
            while name in taken:
                copies[stem] += 1
                name = f"{stem} ({copies[stem] + 1})"
            taken.add(name)
            kind = "layout.repeated_names" if heading else "layout.empty_names"
            renamed[kind].append((at + 1, name))
        names[name] = at
    return names, [
        Notice(kind, facts={"names": some(changes, 5)})
        for kind, changes in renamed.items()
        if changes
    ]
