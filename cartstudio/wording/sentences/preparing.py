"""Why a step that prepares a table cannot be taken, and what came of one."""

from typing import Any

import msgspec

from cartstudio.data.steps import Filter, Step
from cartstudio.wording.lists import named, quoted
from cartstudio.wording.sentences.template import Plural, Sentence
from cartstudio.wording.steps import filter_text, step_text

_ROOM_FOR_A_STEP = 80


def _step(fields: dict[str, Any]) -> str:
    return quoted(step_text(msgspec.convert(fields, Step)), _ROOM_FOR_A_STEP)


def _filter(fields: dict[str, Any]) -> str:
    return filter_text(msgspec.convert(fields, Filter).conditions)


SENTENCES: dict[str, Sentence] = {
    "preparing": Sentence("Preparing the table"),
    "skipped": Sentence("The step {step} is skipped. {reason}", step=_step),
    "no_row_left": Sentence("No row is left by keeping {filter}.", filter=_filter),
    "no_such_column": Sentence("There is no column called {column}."),
    "no_name": Sentence("The column needs a name."),
    "name_taken": Sentence("There is already a column called {column}."),
    "not_numbers": Sentence("{column} does not hold numbers."),
    "not_dates": Sentence("{column} does not hold dates."),
    "not_times": Sentence("{column} does not hold times."),
    "not_categories": Sentence("{column} does not hold categories."),
    "not_categories_or_numbers": Sentence("{column} does not hold categories or numbers."),
    "not_own_text": Sentence("{column} no longer holds the file's own text."),
    "labelled_codes": Plural(
        "{column} holds {count} labelled code; group its values instead.",
        "{column} holds {count} labelled codes; group its values instead.",
    ),
    "divided_by_zero": Plural(
        "{column} is blank in {count} row, where it would divide by zero.",
        "{column} is blank in {count} rows, where it would divide by zero.",
    ),
    "no_test_row_left": Sentence("No row of {file} passes the filter, so it cannot test the tree."),
    "filter_column_lacking": Sentence(
        "There is no column called {name}, so rows outside the filter cannot be told.", name=named
    ),
}
