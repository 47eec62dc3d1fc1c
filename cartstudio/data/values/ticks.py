"""Tick-all answers, such as Email;App, which hold several options in one cell."""

from collections import Counter
from collections.abc import Mapping

import pyarrow as pa

from cartstudio.data.cells import TEXT, Cells, Distinct, as_text
from cartstudio.data.table import Tick

NO_ANSWER = ("", "-", "?", "n/a", "#n/a", "na", "nan", "null")
_SEPARATORS = ";|,"
_MOST_OPTIONS = 40
_LONGEST_OPTION = 150


def option_key(text: str) -> str:
    return " ".join(text.lower().split())


def _options(answer: str, separators: str) -> list[str]:
    for separator in separators[1:]:
        answer = answer.replace(separator, separators[0])
    return [" ".join(part.split()) for part in answer.split(separators[0]) if part.strip()]


def find_ticks(question: str, answers: Mapping[str, int]) -> list[Tick]:
    """From the rows of each answer. Empty unless a few options recur in many combinations."""
    for separator in _SEPARATORS:
        lists = {answer: _options(answer, separator) for answer in answers}
        rows = Counter[str]()
        combinations = Counter[str]()
        spellings: dict[str, str] = {}
        for answer, options in lists.items():
            for key, option in {option_key(option): option for option in options}.items():
                spellings.setdefault(key, option)
                rows[key] += answers[answer]
                combinations[key] += 1
        usual = [key for key, uses in rows.most_common(_MOST_OPTIONS) if uses > 1]
        several = sum(answers[answer] for answer, options in lists.items() if len(options) > 1)
        if (
            2 < len(usual) < len(answers)
            and len(set(map(len, lists.values()))) > 1
            and several >= 0.1 * sum(answers.values())
            and sum(rows[key] for key in usual) >= 0.9 * rows.total()
            and sum(combinations[key] > 1 for key in usual) >= 0.7 * len(usual)
            and all(len(key) <= _LONGEST_OPTION for key in usual)
            and (separator != "," or all(any(map(str.isalpha, key)) for key in usual))
        ):
            # Another export of the same survey may join the options with another sign.
            separators = "".join(each for each in _SEPARATORS if each not in "".join(usual))
            is_exhaustive = len(usual) == len(rows)
            return [
                Tick(question, spellings[key], separators, is_exhaustive) for key in sorted(usual)
            ]
    return []


def ticked(cells: Cells, tick: Tick) -> Cells:
    """Yes or no for each whole answer. A column that is yes and no already stays."""
    distinct = Distinct(as_text(cells))
    wanted = option_key(tick.option)

    def says(answer: str) -> str | None:
        if wanted in _options(answer, tick.separators):
            return "yes"
        if answer in NO_ANSWER:
            return None
        return "no"

    answers = [option_key(text) for text in distinct.text.to_pylist()]
    if set(answers) <= {"yes", "no", ""}:
        return cells
    return pa.array([*map(says, answers), None], TEXT).take(distinct.codes)
