"""How a column's values were read."""

from datetime import date

from cartstudio.messages import Example, Examples, Some
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing, quoted, rows_named, some_quoted
from cartstudio.wording.numbers import long_date, with_decimal_mark
from cartstudio.wording.sentences.template import Plural, Sentence


def _example(example: Example) -> str:
    # Translators: What some cells hold, and where they are, as in: “n/a” in rows 4 and 9.
    return _("{cell} in {rows}", cell=quoted(example["text"]), rows=rows_named(example["rows"]))


def _examples(examples: Examples) -> str:
    if examples["all_rows"] is None:
        return listing(list(map(_example, examples["first"])))
    cells = listing([quoted(each["text"]) for each in examples["first"]])
    return _("{cells} among others, in {rows}", cells=cells, rows=rows_named(examples["all_rows"]))


def _mergers(pairs: Some) -> str:
    # The first is not shortened as other cells are, since its spaces may be all that differs.
    merged = [
        # Translators: One spelling was merged into another.
        _("“{old}” into {new}", old=old.replace("\n", " "), new=quoted(new))
        for old, new in pairs["first"]
    ]
    return listing(merged, count=pairs["count"])


def _number(value: float) -> str:
    return with_decimal_mark(f"{value:.12g}")


def _about(value: float) -> str:
    return with_decimal_mark(f"{value:.3g}")


def _numbers(values: list[float]) -> str:
    return listing(list(map(_number, values)))


def _date(iso: str) -> str:
    return long_date(date.fromisoformat(iso))


SENTENCES: dict[str, Sentence] = {
    "reading_columns": Sentence("Reading the columns"),
    # Blanks.
    "blanks": Sentence("In {column}, read as blank: {cells}.", cells=_examples),
    "infinity": Sentence("In {column}, infinity was read as blank in {rows}.", rows=rows_named),
    "perhaps_blank": Sentence(
        "In {column}, kept as a value though it may mean blank: {markers}.", markers=_examples
    ),
    "blank_codes": Plural(
        "In {column}, {codes} in {count} row stood for a blank.",
        "In {column}, {codes} in {count} rows stood for a blank.",
        codes=_numbers,
    ),
    "perhaps_blank_codes": Plural(
        "In {column}, {codes} in {count} row may be a code for blank, as no other value is near.",
        "In {column}, {codes} in {count} rows may be a code for blank, as no other value is near.",
        codes=_numbers,
    ),
    "strays_among_numbers": Sentence(
        "{column} holds numbers, so this text was read as blank: {strays}.", strays=_examples
    ),
    "strays_among_dates": Sentence(
        "{column} holds dates, so this text was read as blank: {strays}.", strays=_examples
    ),
    "strays_among_times": Sentence(
        "{column} holds times, so this text was read as blank: {strays}.", strays=_examples
    ),
    # Numbers.
    "limits": Sentence(
        "{column} has limits, which keep their side: {cell} was read as {number}.",
        cell=_example,
        number=_number,
    ),
    "too_few_numbers": Sentence(
        "{column} was read as categories, because too many of its cells are not numbers of one "
        "kind, such as {cell}.",
        cell=_example,
    ),
    "mixed_units": Sentence(
        "{column} mixes {units}; the numbers were not converted.", units=some_quoted
    ),
    "unit_dropped": Sentence("{column} was read as numbers, without the unit {unit}.", unit=quoted),
    "mixed_percentages": Sentence(
        "{column} mixes percentages with plain numbers: {cell} was read as {percent}%.",
        cell=_example,
        percent=_number,
    ),
    "mixed_decimal_marks": Sentence(
        "{column} mixes two decimal marks, as in {one} and {other}; each was read the only way it "
        "can be.",
        one=_example,
        other=_example,
    ),
    "doubtful_comma": Sentence(
        "In {column} the comma may be a thousands separator or a decimal comma: {cell} was read "
        "as {number}.",
        cell=_example,
        number=_number,
    ),
    "doubtful_point": Sentence(
        "In {column} the point may be a thousands separator or a decimal point: {cell} was read "
        "as {number}.",
        cell=_example,
        number=_number,
    ),
    "codes_as_categories": Sentence(
        "{column} was read as categories, because its numbers are codes, whose size means nothing."
    ),
    "perhaps_codes": Sentence(
        "{column} was read as numbers, but is headed like a code, whose size means nothing."
    ),
    # Dates.
    "numbers_as_dates": Sentence(
        "{column} holds plain numbers, which were read as dates: {cell} became {date}.",
        cell=_example,
        date=_date,
    ),
    "numbers_among_dates": Sentence(
        "{column} mixes dates with plain numbers, which were read as dates: {cell} became {date}.",
        cell=_example,
        date=_date,
    ),
    "perhaps_dates": Sentence(
        "{column} may hold dates that lost their format: {number} would be {date}.",
        number=_number,
        date=_date,
    ),
    "short_years": Sentence(
        "{column} has years of two digits: {cell} was read as {date}.", cell=_example, date=_date
    ),
    "mixed_date_orders": Sentence(
        "{column} mixes two orders of day and month, as in {one} and {other}; each was read the "
        "only way it can be.",
        one=_example,
        other=_example,
    ),
    "doubtful_date_order": Sentence(
        "In {column} the day or the month may come first: {cell} was read as {date}.",
        cell=_example,
        date=_date,
    ),
    # Categories.
    "spellings_merged": Sentence(
        "In {column}, spellings of the same value were merged in {rows}: {pairs}.",
        rows=rows_named,
        pairs=_mergers,
    ),
    "ticks_split": Plural(
        "{column} lists {count} ticked option, which became a yes/no column.",
        "{column} lists ticked options, so each of the {count} became a yes/no column.",
    ),
    # A new file's numbers, beside those that the tree was grown on.
    "other_unit": Sentence(
        "{column} is in {unit} here, but was in {trained} when the tree was grown; convert it "
        "first.",
        unit=quoted,
        trained=quoted,
    ),
    "other_scale": Sentence(
        "{column} is about {middle} here, but was about {trained} when the tree was grown; put it "
        "in the same unit first.",
        middle=_about,
        trained=_number,
    ),
    "percent_sign_added": Sentence(
        "{column} has no percent sign here, so {number} was read as {number}%, as in training.",
        number=_number,
    ),
    "percent_sign_dropped": Sentence(
        "{column} has a percent sign here, so {number}% was read as {number}, as in training.",
        number=_number,
    ),
    # The buttons that decide otherwise.
    "read_as_blank": Sentence("Read as blank"),
    "read_as_categories": Sentence("Read as categories"),
    "read_as_dates": Sentence("Read as dates"),
    "read_as_numbers": Sentence("Read as numbers"),
    "read_it_as": Sentence("Read it as {number}", number=_number),
    "read_day_first": Sentence("Read the day first"),
    "read_month_first": Sentence("Read the month first"),
    "keep_as_numbers": Sentence("Keep as numbers"),
    "keep_as_values": Sentence("Keep as values"),
    "keep_as_one_column": Sentence("Keep as one column"),
    "keep_apart": Sentence("Keep them apart"),
}
