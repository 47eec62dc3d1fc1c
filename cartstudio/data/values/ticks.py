"""Tick-all answers, such as Email;App, which hold several options in one cell."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

import pyarrow as pa

from cartstudio.data import hints
from cartstudio.data.cells import TEXT, Cells, Distinct, as_text
from cartstudio.data.table import Tick

NO_ANSWER = hints.words("blanks.unticked")
_SEPARATORS = ";|,"
_MOST_OPTIONS = 40
_LONGEST_OPTION = 150
CODE_LIST = r"^[1-9]\d?(, ?[1-9]\d?)+$"


def option_key(text: str) -> str:
    return " ".join(text.lower().split())


def _options(answer: str, separators: str) -> list[str]:
    for separator in separators[1:]:
        answer = answer.replace(separator, separators[0])
    return [" ".join(part.split()) for part in answer.split(separators[0]) if part.strip()]


def enclosed(answer: str, separators: str) -> str:
    """Put each part between two separators, so that a plain search finds an option."""
    return separators[0].join(["", *_options(answer, separators), ""])


def _listed_options(answers: Iterable[str], separator: str) -> dict[str, list[str]]:
    """Return each answer's options, which may themselves hold the separator."""
    outside_brackets = re.compile(rf"(?:\([^()]*\)|\[[^\[\]]*\]|[^{separator}])+")
    lists = {
        answer: [part for part in outside_brackets.findall(answer) if part.strip()]
        for answer in answers
    }
    joined = _inseparable(lists.values()) if separator == "," else set()
    for answer, parts in lists.items():
        options = parts[:1]
        for before, part in pairwise(parts):
            if (option_key(before), option_key(part)) in joined:
                options[-1] += separator + part
            else:
                options.append(part)
        lists[answer] = [" ".join(option.split()) for option in options]
    return lists


def _inseparable(lists: Iterable[list[str]]) -> set[tuple[str, str]]:
    """Neighbours that are never seen apart, as the halves of "Friends, family" are not."""
    uses = Counter[str]()
    pairs = Counter[tuple[str, str]]()
    for parts in lists:
        keys = list(map(option_key, parts))
        uses.update(keys)
        pairs.update(pairwise(keys))
    return {
        (left, right)
        for (left, right), together in pairs.items()
        if uses[left] == together == uses[right] and not (left + right).isdigit()
    }


def are_code_lists(answers: Collection[str]) -> bool:
    """Return whether different answers such as 3 and 4,5 list options, and are no decimal
    numbers.
    """
    lists = [list(map(int, each.split(","))) for each in answers if re.match(CODE_LIST, each)]
    alone = {int(each) for each in answers if re.fullmatch("-?[0-9]{1,3}", each)}
    others = len(answers) - len(lists) - len(alone) - sum(a.lower() in NO_ANSWER for a in answers)
    if others > len(answers) / 10 or any(len(set(codes)) < len(codes) for codes in lists):
        return False
    if sum(len(codes) > 2 for codes in lists) > 1:  # No number has two decimal commas.
        return True
    # Decimals would bring digits that are no option, or be all halves, or run both up and down.
    later = {code for codes in lists for code in codes[1:]}
    rise = all(codes == sorted(codes) for codes in lists)
    return (
        not others
        and len(later) > 1
        and len(lists) >= (3 if rise else 12)
        and len(later & (alone | {codes[0] for codes in lists})) >= 0.8 * len(later)
    )


def find_ticks(question: str, answers: Mapping[str, int]) -> list[Tick]:
    """Find the options of a tick-all question, given how many rows have each answer.

    There are none unless a few options recur in many combinations.
    """
    has_codes = are_code_lists(answers)
    for separator in _SEPARATORS:
        if not any(separator in answer for answer in answers):
            continue
        lists = _listed_options(answers, separator)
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
            and (has_codes or several >= 0.1 * sum(answers.values()))
            and sum(rows[key] for key in usual) >= 0.9 * rows.total()
            and sum(combinations[key] > 1 for key in usual) >= 0.7 * len(usual)
            and all(len(key) <= _LONGEST_OPTION for key in usual)
            and (separator != "," or has_codes or all(any(map(str.isalpha, key)) for key in usual))
        ):
            # Another export of the same survey may join the options with another sign.
            inner = set("".join(usual)) - {separator}
            separators = "".join(each for each in _SEPARATORS if each not in inner)
            is_exhaustive = len(usual) == len(rows)
            return [
                Tick(
                    question,
                    spellings[key],
                    separators,
                    is_exhaustive,
                    _within(key, usual, separators),
                )
                for key in sorted(usual, key=lambda key: key.zfill(2) if has_codes else key)
            ]
    return []


def _within(option: str, options: list[str], separators: str) -> tuple[str, ...]:
    part = enclosed(option, separators)
    return tuple(each for each in options if each != option and part in enclosed(each, separators))


def ticked(cells: Cells, tick: Tick) -> Cells:
    """Yes or no for each whole answer. A column that is yes and no already stays."""
    distinct = Distinct(as_text(cells))
    wanted = enclosed(option_key(tick.option), tick.separators)
    longer = [enclosed(option, tick.separators) for option in tick.within]

    def says(answer: str) -> str | None:
        listed = enclosed(answer, tick.separators)
        for option in longer:
            listed = listed.replace(option, tick.separators[0])
        if wanted in listed:
            return "yes"
        if answer in NO_ANSWER:
            return None
        return "no"

    answers = [option_key(text) for text in distinct.text.to_pylist()]
    if set(answers) <= {"yes", "no", ""}:
        return cells
    return pa.array([*map(says, answers), None], TEXT).take(distinct.codes)
