"""Categories that everyone knows the order of: agree to disagree, 18-24 to 65+, months."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product

from cartstudio.data import hints
from cartstudio.data.values.date_text import MONTHS, WEEKDAYS
from cartstudio.data.values.spelling import spelling_key

_LEAST_STEPS = 3
MOST_STEPS = 40
_NON_ANSWER = hints.regex("answers.withheld")
_OTHER = hints.words("answers.other")
_STRENGTHS: dict[str, float] = {"": 2, **hints.meanings("scales.strengths")}
_OPPOSITES: dict[str, str] = hints.meanings("scales.opposites")


def _amount(name: str) -> str:
    return rf"[$€£]?(?P<{name}>\d{{1,3}}(?:[, ]\d{{3}})+|\d+(?:\.\d+)?) ?(?P<{name}_k>k\b)?%?"


_RANGE = re.compile(
    rf"(?P<below><=?|≤|{hints.pattern('ranges.below')})?"
    rf"(?P<above>>=?|≥|{hints.pattern('ranges.above')})? ?[\[(]?{_amount('low')}"
    rf"(?: ?(?:-|–|—|{hints.pattern('ranges.between')}|, |(?<=\d),(?=[\d.]+[\])]))"
    rf" ?{_amount('high')})?[\])]? ?\+? ?(?P<unit>(?:[^\W\d_]\.?| )*)\+?"
)
_OPEN_END = re.compile(
    rf"\b(?:{hints.pattern('ranges.and_above')}|(?P<below>{hints.pattern('ranges.and_below')}))\b"
)
_UNIT_ENDING = re.compile(rf"{hints.pattern('ranges.unit_endings')}$")
_DAYS = {unit: minutes / 1440 for unit, minutes in hints.meanings("ranges.minutes_in").items()}


def _key(text: str) -> str:
    return " ".join(re.sub(r"[-_/.,]", " ", re.sub("['’]", "", spelling_key(text))).split())


def is_non_answer(text: str) -> bool:
    return _NON_ANSWER.fullmatch(_key(text)) is not None


def is_off_scale(text: str) -> bool:
    """Return whether an answer has no place on any scale, as "don't know" and "other" have none."""
    return is_non_answer(text) or _key(text) in _OTHER


def non_answers(labels: Sequence[str]) -> list[str]:
    """Pick the non-answers from labels in the order of their codes.

    "Hard to say" between two answers is a step of the scale.
    """
    answers = [at for at, label in enumerate(labels) if not is_non_answer(label)]
    inner = labels[answers[0] : answers[-1]] if answers else ()
    middles = [label for label in inner if _is_neutral(_key(label))]
    return [label for label in labels if is_non_answer(label) and label not in middles]


def on_scale(ordered: Sequence[str]) -> tuple[str, ...]:
    """Of answers in their order, those that are steps of the scale."""
    off = non_answers(ordered)
    return tuple(each for each in ordered if each not in off and _key(each) not in _OTHER)


def _is_neutral(key: str) -> bool:
    return hints.regex("scales.neutral").fullmatch(key) is not None


def scale_order(values: Sequence[str]) -> tuple[str, ...]:
    """Return the values from low to high, with "don't know" last, or none if they are no known
    scale.
    """
    steps = [value for value in values if not is_off_scale(value)]
    if len(steps) < _LEAST_STEPS:
        return ()
    keys = list(map(_key, steps))
    ranks = _listed(keys) or _graded(keys) or _ranges(steps) or _numbered(keys)
    if not ranks:
        return ()
    # "Hard to say" is the middle of a scale that has no other, and otherwise no step of it.
    for middle in [value for value in values if value not in steps and _is_neutral(_key(value))]:
        more = _listed([*keys, _key(middle)]) or _graded([*keys, _key(middle)])
        if more and more[-1] not in more[:-1]:
            steps.append(middle)
            ranks = more
            break
    ordered = [step for _, step in sorted(zip(ranks, steps, strict=True))]
    return (*ordered, *(value for value in values if value not in steps))


def words_recur(steps: Sequence[str]) -> bool:
    """Return whether the ends mirror each other, as a scale's do in any language: very good,
    very bad.
    """
    words = [set(re.findall(r"\w\w+", _key(step))) for step in steps]

    def are_akin(one: set[str], other: set[str]) -> bool:
        """A prefix makes an opposite: wichtig, unwichtig."""
        pairs = (sorted(pair, key=len) for pair in product(one, other))
        return any(a == b or (len(a) > 4 and b.endswith(a)) for a, b in pairs)

    akin = sum(any(are_akin(one, other) for other in words if other is not one) for one in words)
    return are_akin(words[0], words[-1]) and 3 * akin >= 2 * len(steps)


@cache
def _known_scales() -> list[dict[str, int]]:
    listed = (hints.ranks(steps) for scales in hints.entries("scales.listed") for steps in scales)
    return [*listed, *WEEKDAYS, MONTHS]


def _listed(keys: list[str]) -> list[float]:
    for scale in _known_scales():
        if all(key in scale for key in keys):
            return [scale[key] for key in keys]
    return []


def _graded(keys: list[str]) -> list[float]:
    """Return the ranks in a scale of one word and its opposite: very unlikely, somewhat likely."""
    ranks: list[float] = []
    words = set()
    for key in keys:
        if _is_neutral(key):
            ranks.append(0)
            continue
        *before, word = key.split() or [""]
        if before and word in _STRENGTHS:  # The strength may come last, as in "agree strongly".
            before, word = [word, *before[:-1]], before[-1]
        if (strength := _STRENGTHS.get(" ".join(before))) is None:
            return []
        stem = _stem(word, keys)
        words.add(stem)
        ranks.append(strength if stem == word else -strength)
    return ranks if len(words) == 1 and len(set(ranks)) == len(ranks) else []


def _stem(word: str, keys: list[str]) -> str:
    """Return the word that this one negates, or else the word itself."""
    if word in _OPPOSITES:
        return _OPPOSITES[word]
    if prefix := hints.regex("scales.negations").match(word):
        return word[prefix.end() :]
    prefix = hints.regex("scales.doubtful_negations").match(word)
    stem = word[prefix.end() :] if prefix else word
    return stem if any(stem in other.split() for other in keys) else word


def _ranges(texts: list[str]) -> list[float]:
    spans = []
    units = set()
    for text in map(spelling_key, texts):
        if text in hints.words("ranges.lowest"):
            spans.append((-math.inf, -math.inf))
            continue
        if (found := _RANGE.fullmatch(text)) is None:
            return []
        low, low_k, high, high_k, words = found.group("low", "low_k", "high", "high_k", "unit")
        end = _OPEN_END.search(words)
        unit = _UNIT_ENDING.sub("", _OPEN_END.sub("", words).strip())
        size = _DAYS.get(unit, 1)
        units.add("day" if unit in _DAYS else unit)
        first = float(re.sub("[, ]", "", low)) * size * (1000 if low_k or high_k else 1)
        last = float(re.sub("[, ]", "", high)) * size * (1000 if high_k else 1) if high else first
        if found["below"] or (end and end["below"]):
            first = -math.inf
        elif (found["above"] and not high) or end or "+" in text:
            last = math.inf
        spans.append((first, last))
    ordered = sorted(spans)
    apart = all(low <= high for low, high in spans) and all(
        before[1] <= after[0] and before != after for before, after in pairwise(ordered)
    )
    if not apart or len(units - {""}) > 1 or all(low == high for low, high in spans):
        return []
    return [ordered.index(span) for span in spans]


def _numbered(keys: list[str]) -> list[float]:
    """Return the ranks in 1 Poor, 2, 3, 4 Good.

    If every number has words, the words must be a scale.
    """
    found = [re.fullmatch(r"(\d\d?)(?:[ =:)(]+([^\d)]+)\)?)?", key) for key in keys]
    numbers = [float(each[1]) for each in found if each]
    words = [each[2] for each in found if each and each[2]]
    if len(set(numbers)) < len(keys) or not words:
        return []
    return numbers if len(words) < len(keys) or _listed(words) or _graded(words) else []
