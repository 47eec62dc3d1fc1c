"""A column's `Reading` as steps that a database or a spreadsheet can follow.

Each step is an expression in plain SQL over the steps before it, with no regular expression and
no date function, so one definition serves every dialect and the Excel formula. They start from:

    text    the cell trimmed and in lower case; empty for NULL
    stored  the cell if it is held as a finite number, else NULL

They may call NUMBER(text), which is NULL unless the text is like -12.5e3, and WHOLE(text) for
digits alone. They end in `value`, which is NULL unless the cell was understood. Where a code
stands for a blank, `understood` comes just before it, and still has the code.
"""

from collections import defaultdict
from collections.abc import Iterable

import sqlglot
from sqlglot import exp

from cartstudio.data import hints
from cartstudio.data.table import Reading, Tick
from cartstudio.data.type_inference.numbers import label_codes
from cartstudio.data.values import date_text
from cartstudio.data.values.category_lookup import NO, YES
from cartstudio.data.values.duration_text import MINUTES_FIRST, UNIT_WORDS, UNITS
from cartstudio.data.values.scales import largest_fraction
from cartstudio.data.values.ticks import NO_ANSWER, enclosed
from cartstudio.data.values.units import written_parts
from cartstudio.tree.core.columns import SECONDS_A_DAY, Column

Steps = dict[str, str]

_BLANKS = (*NO_ANSWER, "nat", "none")  # Python writes these two for a blank.
_INFINITIES = tuple(sign + word for word in hints.words("blanks.infinities") for sign in ("", "-"))
_IGNORED_SIGNS = "'’\u2009\u202f"
_MINUS_SIGNS = "−–"
_NEAR_THOUSANDS = 100
_TOKEN = 20  # The parts of a date are spread this many characters apart, to be cut out.
_LAST_SERIAL = 2_958_466  # This is the end of 9999.


def steps_for(column: Column, stores_serials: bool) -> dict[str, exp.Expr]:
    """With `stores_serials`, every date that is stored as such is a spreadsheet's day count."""
    if column.kind == "number":
        steps = _number_steps(column.reading)
        if codes := ", ".join(f"{code:.15g}" for code in column.reading.blank_codes):
            steps["understood"] = steps.pop("value")
            steps["value"] = f"CASE WHEN understood IN ({codes}) THEN NULL ELSE understood END"
    elif column.kind == "duration":
        steps = _duration_steps(column.reading, stores_serials)
    else:
        steps = _day_steps(column.reading) | _moment_steps(column, stores_serials)
    return {name: sqlglot.parse_one(step) for name, step in steps.items()}


def tick_steps(tick: Tick) -> dict[str, exp.Expr]:
    """These steps turn whole answers into a `value` of yes, no or empty text."""
    first, *others = list(tick.separators)
    listed = _replaced(_replaced("text", others, first), [f"{first} ", f" {first}"], first)
    longer = _lowered(enclosed(option, tick.separators) for option in tick.within)
    has_it = " OR ".join(
        f"POSITION({_literal(form)} IN listed) > 0"
        for form in _lowered([enclosed(tick.option, tick.separators)])
    )
    steps = {
        "listed": _replaced(f"'{first}' || {listed} || '{first}'", longer, first),
        "value": f"""CASE WHEN {has_it} THEN 'yes'
            WHEN text IN ({_listed(NO_ANSWER)}) THEN '' ELSE 'no' END""",
    }
    return {name: sqlglot.parse_one(step) for name, step in steps.items()}


def blank_texts(reading: Reading) -> list[str]:
    """Return the values of `text` that are blanks, as opposed to unreadable."""
    own = (" ".join(text.split()) for text in (*reading.blank_markers, *reading.strays))
    return list(dict.fromkeys([*_BLANKS, *_INFINITIES, *_lowered(own)]))


def _lowered(texts: Iterable[str]) -> list[str]:
    """Lower each word in two ways, as some programs lower only the letters A to Z."""
    forms = (form for text in texts for form in (text.lower(), text.encode().lower().decode()))
    return list(dict.fromkeys(forms))


def _in_any_case(words: list[str]) -> list[str]:
    return _lowered([*words, *map(str.upper, words)])


def _in_lower_case(text: str, letters: Iterable[str]) -> str:
    """Lower these letters by replacing them, as some programs lower only A to Z."""
    for letter in letters:
        text = _replaced(text, [letter.upper()], letter)
    return text


def _number_steps(reading: Reading) -> Steps:
    steps: Steps = {}
    units = _lowered(part for unit in reading.units for part in written_parts(unit))
    ignored = [sign for sign in _IGNORED_SIGNS if sign in reading.signs]
    if units or any(sign.isspace() for sign in reading.signs):
        ignored.append(" ")
    digits = "text"
    if reading.limit_decimals is not None:
        steps["unlimited"] = f"TRIM({_replaced('text', ['<=', '>=', *'<>≤≥'], '')})"
        digits = "unlimited"
    digits = _replaced(digits, [*sorted(units, key=lambda unit: (-len(unit), unit)), *ignored], "")
    digits = _replaced(digits, [sign for sign in _MINUS_SIGNS if sign in reading.signs], "-")
    if digits != "text":
        steps["bare"] = digits
        digits = "bare"
    if {"(", "-"} & set(reading.signs):  # Accountants write (12), 12- and, for zero, "$ -".
        steps["signed"] = f"""CASE
            WHEN {digits} IN ('-', '') THEN REPLACE({digits}, '-', '0')
            WHEN SUBSTRING({digits}, 1, 1) = '(' AND POSITION(')' IN {digits}) = LENGTH({digits})
                THEN '-' || SUBSTRING({digits}, 2, LENGTH({digits}) - 2)
            WHEN POSITION('-' IN {digits}) = LENGTH({digits})
                THEN '-' || REPLACE({digits}, '-', '')
            ELSE {digits} END"""
        steps["signed"] = f"CASE WHEN text = '-' THEN '' ELSE {steps['signed']} END"
        digits = "signed"
    if reading.decimal_mark == "," or "," in reading.signs or reading.units:
        steps["plain"] = _without_thousands(digits, reading)
        digits = "plain"

    value = f"COALESCE(stored, NUMBER({digits}))"
    if "%" in reading.units:
        # An exponent gives exactly 0.075 for 7.5%, where a division might not.
        steps["shifted"] = f"{digits} || CASE WHEN POSITION('%' IN text) > 0 THEN 'e-2' ELSE '' END"
        steps["share"] = "COALESCE(stored, NUMBER(shifted))"
        value = f"""CASE WHEN POSITION('%' IN text) > 0
            OR ABS(share) <= {largest_fraction(reading):g} THEN share END"""
    elif reading.is_indicator:
        no, yes = (_listed(_in_any_case(sorted(words - {"0", "1"}))) for words in (NO, YES))
        value = f"CASE WHEN text IN ({yes}) THEN 1 WHEN text IN ({no}) THEN 0 ELSE {value} END"
    if reading.limit_decimals is not None:
        scale = f"1e{reading.limit_decimals}"
        steps["measured"] = value
        value = f"""CASE WHEN POSITION('=' IN text) > 0 THEN measured
            WHEN POSITION('<' IN text) = 1 THEN (FLOOR(measured * {scale} + 0.5) - 1) / {scale}
            WHEN POSITION('>' IN text) = 1 THEN (FLOOR(measured * {scale} + 0.5) + 1) / {scale}
            WHEN POSITION('<' IN text) + POSITION('>' IN text) = 0 THEN measured END"""
    for label, code in label_codes(reading).items():
        earlier = f"unlabelled{len(steps)}"
        steps[earlier] = value
        value = f"CASE WHEN text = {_literal(label)} THEN {code} ELSE {earlier} END"
    return steps | {"value": value}


def _duration_steps(reading: Reading, stores_serials: bool) -> Steps:
    """`value` counts seconds."""
    steps: Steps = {}
    text = "text"
    if date_text.ZONED in reading.signs:
        # The zone follows the first space that is not before am or pm.
        steps["zoned"] = "REPLACE(REPLACE(text || ' ', ' am ', 'am '), ' pm ', 'pm ')"
        text = "SUBSTRING(zoned, 1, POSITION(' ' IN zoned))"
    steps |= {
        "squeezed": _replaced(_replaced(text, [" ", "\u202f", "pt"], ""), [".m.", ".m"], "m"),
        "rest": _replaced("squeezed", ["am", "pm", "-"], ""),
    }
    rest = "rest"
    for unit, words in UNIT_WORDS.items():
        steps[f"short_{unit}"] = _replaced(rest, [*words, f"{unit},"], unit)
        rest = f"short_{unit}"
    for unit in UNITS:
        place = f"POSITION('{unit}' IN {rest})"
        steps[f"count_{unit}"] = f"""CASE WHEN {place} = 0 THEN 0
            ELSE NUMBER(SUBSTRING({rest}, 1, ABS({place} - 1))) END"""
        steps[f"after_{unit}"] = f"SUBSTRING({rest}, {place} + 1, 40)"
        rest = f"after_{unit}"
    amounts = " + ".join(f"count_{unit} * {size}" for unit, size in UNITS.items())
    steps |= {
        "colon": f"POSITION(':' IN {rest})",
        "first_part": f"WHOLE(SUBSTRING({rest}, 1, ABS(colon - 1)))",
        "second_part": f"WHOLE(SUBSTRING({rest}, colon + 1, 2))",
        "tail": f"SUBSTRING({rest}, colon + 3, 20)",
        "sixtieths": """second_part + 60 * CASE
            WHEN POSITION('pm' IN squeezed) > 0 AND first_part < 12 THEN first_part + 12
            WHEN POSITION('am' IN squeezed) > 0 AND first_part = 12 THEN 0 ELSE first_part END""",
        "clock": f"""CASE WHEN {rest} = '' THEN 0
            WHEN colon < 2 OR second_part > 59 OR LENGTH({rest}) < colon + 2 THEN NULL
            WHEN tail = '' THEN sixtieths * {1 if MINUTES_FIRST in reading.signs else 60}
            WHEN POSITION(':' IN tail) = 1 THEN sixtieths * 60 + NUMBER(SUBSTRING(tail, 2, 20))
            WHEN POSITION('.' IN tail) = 1 THEN sixtieths + NUMBER('0' || tail) END""",
        "total": f"CASE WHEN rest = '' THEN NULL ELSE clock + {amounts} END",
        "seconds": f"""CASE WHEN POSITION('-' IN text) = 0 THEN total
            WHEN POSITION('-' IN text) > 1 THEN NULL
            WHEN count_d = 0 THEN 0 - total ELSE total - 2 * count_d * {SECONDS_A_DAY} END""",
    }
    if stores_serials:
        steps["stored_seconds"] = f"stored * {SECONDS_A_DAY}"
    seconds = "COALESCE(stored_seconds, seconds)" if stores_serials else "seconds"
    return steps | {"value": f"FLOOR({seconds} * 1e3 + 0.5) / 1e3"}


def _without_thousands(digits: str, reading: Reading) -> str:
    """Give the text a decimal point. Thousands marks go only if they stand where such marks do."""
    mark = reading.decimal_mark
    group = "." if mark == "," else ","
    unsigned = f"REPLACE({digits}, '-', '')"
    is_grouped = f"""POSITION('{group}' IN {unsigned}) BETWEEN 2 AND 4
        AND SUBSTRING({unsigned}, 1, 1) <> '0' AND POSITION('e' IN {digits}) = 0
        AND SUBSTRING('xxxx' || {digits}, POSITION('{mark}' IN {digits} || '{mark}'), 1) = '{group}'
    """
    ungrouped = f"REPLACE({digits}, '{group}', '')"
    is_large = reading.magnitudes is None or reading.magnitudes.high >= _NEAR_THOUSANDS
    if not (is_large or group in reading.signs):  # Without either sign, 1,030 may as well be 1.03.
        ungrouped = f"CASE WHEN POSITION('{mark}' IN {digits}) > 0 THEN {ungrouped} ELSE '' END"
    plain = f"CASE WHEN {is_grouped} THEN {ungrouped} ELSE {digits} END"
    return _replaced(plain, [","] if mark == "," else [], ".")


def _day_steps(reading: Reading) -> Steps:
    """They end in `days` since 1970."""
    words = [sign for sign in reading.signs if sign.isalpha()]
    has_numerals = any(word in date_text.MONTH_NUMERALS for word in words)
    months = date_text.MONTHS | (date_text.MONTH_NUMERALS if has_numerals else {})
    has_names = any(word in months for word in words)
    steps = {
        "colon": "POSITION(':' IN text)",
        "dated": """CASE WHEN colon < 5 THEN text
            WHEN SUBSTRING(text, colon - 3, 1) = 't' THEN SUBSTRING(text, 1, colon - 4)
            ELSE SUBSTRING(text, 1, colon - 3) END""",
    }
    if accents := sorted(
        {each for each in "".join(words) if each.islower() and not each.isascii()}
    ):
        steps["cased"] = steps.pop("dated")
        steps["dated"] = _in_lower_case("cased", accents)
    ideographs = [word for word in words if word in "年月日년월일"]
    spaced = _replaced("dated", [*"-/.,", *"'" * has_names, *ideographs], " ")
    if has_names:  # SAS writes 03apr2024.
        spaced = f"""CASE WHEN LENGTH(dated) = 9 AND POSITION(' ' IN {spaced}) = 0
            THEN {_cut_apart((1, 2), (3, 3), (6, 4))} ELSE {spaced} END"""
    if date_text.PLAIN_NUMBER in reading.signs:
        first, last = date_text.PACKED
        spaced = f"""CASE WHEN COALESCE(stored, WHOLE(text)) BETWEEN {first} AND {last}
            THEN {_cut_apart((1, 4), (5, 2), (7, 2))} ELSE {spaced} END"""
    steps["spaced"] = f"' ' || {spaced} || ' '"
    parts = "spaced"
    for word in words:
        if word in date_text.YEAR_WORDS:  # Such a word may follow the year with no space.
            steps[f"spaced{len(steps)}"] = parts
            before = f"spaced{len(steps) - 1}"
            ending = (
                f"SUBSTRING('{'x' * len(word)}' || TRIM({before}), LENGTH(TRIM({before})) + 1, 9)"
            )
            parts = f"""CASE WHEN {ending} = '{word}'
                THEN SUBSTRING({before}, 1, LENGTH(TRIM({before})) + 1 - {len(word)}) || ' '
                ELSE {before} END"""
        elif word not in (*months, *ideographs) and len(word) > 1:
            parts = f"REPLACE({parts}, {_literal(f' {word} ')}, ' ')"
            if len(parts) > 200:  # Databases limit how deep calls may nest.
                steps[f"spaced{len(steps)}"] = parts
                parts = f"spaced{len(steps) - 1}"
    if set(hints.words("dates.ordinals")) & set(words):
        steps["worded"] = parts
        parts = "worded"
        for ordinal, digit in hints.meanings("dates.ordinal_endings").items():
            parts = f"REPLACE({parts}, '{ordinal} ', '{digit} ')"
    steps["spread"] = _replaced(f"TRIM({_replaced(parts, ['  '] * 2, ' ')})", " ", " " * _TOKEN)
    for place, name in enumerate(("first", "second", "third")):
        width = _TOKEN if name != "third" else 20 * _TOKEN
        steps[f"{name}_part"] = f"TRIM(SUBSTRING(spread, {place * _TOKEN + 1}, {width}))"
    return steps | _calendar_steps(reading, months if has_names else {})


def _calendar_steps(reading: Reading, months: dict[str, int]) -> Steps:
    """Which part is the year, the month and the day."""
    first = "first_part"
    second = "second_part"
    third = "third_part"
    layouts = {
        f"LENGTH({first}) = 4 AND {third} = '' AND NOT WHOLE({first}) IS NULL": (
            first,
            second,
            "'1'",
        ),
        f"LENGTH({first}) = 4 AND NOT WHOLE({first}) IS NULL": (first, second, third),
        f"LENGTH({second}) = 4 AND {third} = ''": (second, first, "'1'"),
    }
    if date_text.MONTH_AND_YEAR in reading.signs:
        layouts[f"WHOLE({first}) IS NULL AND {third} = ''"] = (second, first, "'1'")
    if months:
        layouts[f"WHOLE({first}) IS NULL"] = (third, first, second)
        layouts[f"WHOLE({second}) IS NULL"] = (third, second, first)
    if order := reading.date_order or reading.file.date_order:
        # Another mark than training's may mean another order.
        marks = [mark for mark in "/.-" if mark in reading.signs] or "/.-"
        has_mark = " OR ".join(f"POSITION('{mark}' IN dated) > 0" for mark in marks)
        layouts[has_mark] = (
            (third, second, first) if order == "day-first" else (third, first, second)
        )
    steps = {}
    for place, name in enumerate(("year", "month", "day")):
        cases = " ".join(f"WHEN {test} THEN {parts[place]}" for test, parts in layouts.items())
        steps[f"{name}_text"] = f"CASE {cases} ELSE '' END"

    century = date_text.FIRST_SHORT_YEAR // 100 * 100
    month = "WHOLE(month_text)"
    if months:
        names = defaultdict(list)
        for name, number in months.items():
            names[number].append(name)
        cases = " ".join(f"WHEN month_text IN ({_listed(v)}) THEN {k}" for k, v in names.items())
        month = f"CASE {cases} ELSE {month} END"
    return steps | {
        "years": f"""CASE WHEN LENGTH(year_text) = 4 THEN WHOLE(year_text)
            WHEN LENGTH(year_text) = 2 THEN WHOLE(year_text) + CASE
                WHEN WHOLE(year_text) < {date_text.FIRST_SHORT_YEAR - century} THEN {century + 100}
                ELSE {century} END END""",
        "months": month,
        "day_of_month": "WHOLE(day_text)",
        # Counted from March, so that a leap day comes last (Hinnant's days_from_civil).
        "march_years": "years - CASE WHEN months < 3 THEN 1 ELSE 0 END",
        "days": """CASE WHEN months BETWEEN 1 AND 12 AND day_of_month BETWEEN 1 AND CASE
                WHEN months = 2 THEN CASE WHEN FLOOR(years / 4) * 4 = years THEN 29 ELSE 28 END
                WHEN months IN (4, 6, 9, 11) THEN 30 ELSE 31 END
            THEN 365 * march_years + FLOOR(march_years / 4) - FLOOR(march_years / 100)
                + FLOOR(march_years / 400)
                + FLOOR((153 * (months + CASE WHEN months < 3 THEN 9 ELSE -3 END) + 2) / 5)
                + day_of_month - 719469 END""",
    }


def _moment_steps(column: Column, stores_serials: bool) -> Steps:
    """`value` counts days since 1970 for a date, and seconds for a time."""
    steps: Steps = {}
    value = "days"
    if column.kind == "time":
        tail = _replaced("SUBSTRING(text, colon + 4, 12)", " +-zapgu", " " * 12)
        steps = {
            "hours": """CASE WHEN colon < 5 THEN 0
                ELSE WHOLE(TRIM(SUBSTRING(text, colon - 2, 2))) END""",
            "minutes": "CASE WHEN colon < 5 THEN 0 ELSE WHOLE(SUBSTRING(text, colon + 1, 2)) END",
            "second_text": f"""CASE WHEN colon > 4 AND SUBSTRING(text, colon + 3, 1) = ':'
                THEN REPLACE(TRIM(SUBSTRING({tail}, 1, 12)), ',', '.') ELSE '0' END""",
            "after_clock": _replaced("SUBSTRING(text, colon + 3, 30)", "0123456789:.,+-\u202f", ""),
            # Three letters tell am from the start of a time zone, such as America/Lima.
            "half_day": "TRIM(SUBSTRING(TRIM(after_clock), 1, 3))",
            "day_hours": """CASE WHEN colon < 5 THEN 0
                WHEN half_day = 'pm' AND hours < 12 THEN hours + 12
                WHEN half_day = 'am' AND hours = 12 THEN 0 ELSE hours END""",
        }
        value = """(((days * 24 + day_hours) * 60 + minutes) * 60e6
            + FLOOR(NUMBER(second_text) * 1e6 + 0.5)) / 1e6"""
    has_serials = date_text.PLAIN_NUMBER in column.reading.signs
    if has_serials or stores_serials:
        steps["serial"] = "COALESCE(stored, NUMBER(text))" if has_serials else "stored"
        first, last = date_text.SERIALS if has_serials else (1, _LAST_SERIAL)
        counted = f"FLOOR(serial) - {date_text.SPREADSHEET_1970}"
        if column.kind == "time":  # A serial holds no more than milliseconds.
            milliseconds = f"(serial - {date_text.SPREADSHEET_1970}) * {SECONDS_A_DAY}e3"
            counted = f"FLOOR({milliseconds} + 0.5) / 1e3"
        value = f"CASE WHEN serial BETWEEN {first} AND {last} THEN {counted} ELSE {value} END"
    return steps | {"value": value}


def _cut_apart(*parts: tuple[int, int]) -> str:
    return " || ' ' || ".join(f"SUBSTRING(dated, {start}, {length})" for start, length in parts)


def _replaced(text: str, olds: Iterable[str], new: str) -> str:
    for old in olds:
        text = f"REPLACE({text}, {_literal(old)}, {_literal(new)})"
    return text


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(map(_literal, texts))


def _literal(text: str) -> str:
    return exp.Literal.string(text).sql()
