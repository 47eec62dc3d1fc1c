"""Categories that everyone knows the order of: agree to disagree, 18-24 to 65+, months."""

import math
import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product

from cartstudio.data.values.date_text import MONTHS
from cartstudio.data.values.spelling import spelling_key

_LEAST_STEPS = 3
MOST_STEPS = 40
_NON_ANSWER = re.compile(
    r"(i )?(do not|dont|cannot|cant) (know|say|choose|remember|recall).*|dk|not sure|unsure|"
    r"no (opinion|answer|response|data)|(i )?(would )?(prefer|rather) not.*|refus(ed|al)|"
    r"declined.*|not (applicable|stated|asked|answered|specified|available|known)|"
    r"does not apply|n ?a|unknown|missing|skipped|inapplicable|iap"
)
# Steps from low to high. Words joined by | share a step.
_SCALES = (
    "never, almost never|hardly ever|very rarely, rarely|seldom, occasionally, "
    "sometimes|some of the time, about half the time, often|frequently|regularly, "
    "very often|very frequently, usually|most of the time|mostly, almost always, "
    "always|all the time|all of the time",
    "never, less often|rarely, yearly|annually|once a year, a few times a year, quarterly, "
    "less than once a month, monthly|once a month, a few times a month|several times a month, "
    "fortnightly, less than once a week, weekly|once a week, "
    "a few times a week|several times a week, daily|every day|once a day, several times a day",
    "terrible|awful, very poor|very bad, poor|bad, below average, fair, "
    "average|ok|okay|neutral|satisfactory|acceptable, above average, good, very good, great, "
    "excellent, outstanding",
    "none|no, very low, low, medium low, medium|moderate|mid|middle|normal|average|med, "
    "medium high, high, very high, critical|extreme|urgent",
    "none|absent, minimal, mild|minor|slight, moderate, severe|major, very severe, critical",
    "tiny|very small|extra small, small, medium|med, large|big, very large|extra large|huge",
    "xxs, xs, s, m, l, xl, xxl|2xl, xxxl|3xl",
    "not at all, a little|slightly, somewhat, a moderate amount|moderately, quite a bit, "
    "a lot|very|very much, a great deal|extremely",
    "much worse, worse, somewhat worse|slightly worse, same|the same|about the same|no change, "
    "somewhat better|slightly better, better, much better",
    "definitely not, probably not, maybe|might or might not|possibly, probably|probably yes, "
    "definitely|definitely yes",
    "beginner|novice, intermediate, advanced, expert",
    "rare, medium rare, medium, medium well, well|well done",
    "monday|mon, tuesday|tue|tues, wednesday|wed, thursday|thu|thur|thurs, friday|fri, "
    "saturday|sat, sunday|sun",
)
_STRENGTHS = {
    **{"not at all": -3, "not very": -1.5, "not so": -1.5, "not too": -1.5, "not": -2},
    **{"slightly": 0.5, "a little": 0.5, "somewhat": 1, "tend to": 1, "moderately": 1.2},
    **{"fairly": 1.4, "rather": 1.4, "quite": 1.5, "mostly": 1.6, "": 2, "very": 3, "highly": 3},
    **{"strongly": 3, "extremely": 4, "completely": 4, "totally": 4, "definitely": 4},
}
_NEUTRAL = re.compile(r"neutral|undecided|neither( .*)?|indifferent")
_AMOUNT = r"[$€£]?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?) ?(k\b)?%?"
_RANGE = re.compile(
    rf"(?P<below><=?|≤|under|below|less than|fewer than|up to|younger than)?"
    rf"(?P<above>>=?|≥|over|above|more than|older than|at least)? ?[\[(]?{_AMOUNT}"
    rf"(?: ?(?:-|–|—|to|, |(?<=\d),(?=[\d.]+[\])])) ?{_AMOUNT})?[\])]?"
    r" ?(?P<plus>\+)? ?(?P<unit>[a-z ]*)\+?"
)
_OPEN_END = re.compile(
    r"\b(or|and) (more|over|older|above|up|higher|(less|under|younger|below|fewer))\b"
)
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}


def _key(text: str) -> str:
    return " ".join(re.sub(r"[-_/.]", " ", re.sub("['’]", "", spelling_key(text))).split())


def is_non_answer(text: str) -> bool:
    return _NON_ANSWER.fullmatch(_key(text)) is not None


def scale_order(values: Sequence[str]) -> tuple[str, ...]:
    """From low to high, and then "don't know" and the like. Empty if they are no known scale."""
    steps = [value for value in values if not is_non_answer(value) and _key(value) != "other"]
    if len(steps) < _LEAST_STEPS:
        return ()
    keys = list(map(_key, steps))
    ranks = _listed(keys) or _graded(keys) or _ranges(steps) or _numbered(keys)
    if not ranks:
        return ()
    ordered = [step for _, step in sorted(zip(ranks, steps, strict=True))]
    return (*ordered, *(value for value in values if value not in steps))


def words_recur(steps: Sequence[str]) -> bool:
    """As in a scale in any language, whose ends mirror each other: very good, ..., very bad."""
    words = [set(re.findall(r"\w\w+", _key(step))) for step in steps]

    def are_akin(one: set[str], other: set[str]) -> bool:
        """A prefix makes an opposite: wichtig, unwichtig."""
        pairs = (sorted(pair, key=len) for pair in product(one, other))
        return any(a == b or (len(a) > 4 and b.endswith(a)) for a, b in pairs)

    akin = sum(any(are_akin(one, other) for other in words if other is not one) for one in words)
    return are_akin(words[0], words[-1]) and 3 * akin >= 2 * len(steps)


@cache
def _known_scales() -> list[dict[str, int]]:
    return [
        *(
            {word: at for at, step in enumerate(scale.split(", ")) for word in step.split("|")}
            for scale in _SCALES
        ),
        MONTHS,
    ]


def _listed(keys: list[str]) -> list[float]:
    for scale in _known_scales():
        if all(key in scale for key in keys):
            return [scale[key] for key in keys]
    return []


def _graded(keys: list[str]) -> list[float]:
    """One word and its opposite, in strengths: very unlikely, somewhat likely, likely."""
    ranks: list[float] = []
    words = set()
    for key in keys:
        if _NEUTRAL.fullmatch(key):
            ranks.append(0)
            continue
        *before, word = key.split() or [""]
        if before and word in _STRENGTHS:  # agree strongly
            before, word = [word, *before[:-1]], before[-1]
        if (strength := _STRENGTHS.get(" ".join(before))) is None:
            return []
        word = {"difficult": "uneasy", "oppose": "unsupport", "negative": "unpositive"}.get(
            word, word
        )
        stem = re.sub("^(dis|un)", "", word)
        if re.match("i[nm]", word) and any(word[2:] in other.split() for other in keys):
            stem = word[2:]  # inaccurate beside accurate, but not important
        words.add(stem)
        ranks.append(strength if stem == word else -strength)
    return ranks if len(words) == 1 and len(set(ranks)) == len(ranks) else []


def _ranges(texts: list[str]) -> list[float]:
    spans = []
    units = set()
    for text in map(spelling_key, texts):
        if text in ("none", "never"):
            spans.append((-math.inf, -math.inf))
            continue
        if (found := _RANGE.fullmatch(text)) is None:
            return []
        _, _, low, low_k, high, high_k, _, words = found.groups()
        end = _OPEN_END.search(words)
        unit = _OPEN_END.sub("", words).strip().removesuffix(" old").removesuffix("s")
        size = _DAYS.get(unit, 1)
        units.add("day" if unit in _DAYS else unit)
        first = float(low.replace(",", "")) * size * (1000 if low_k or high_k else 1)
        last = float(high.replace(",", "")) * size * (1000 if high_k else 1) if high else first
        if found["below"] or (end and end[3]):
            first = -math.inf
        elif found["above"] or end or "+" in text:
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
    """1 Poor, 2, 3, 4 Good. Numbers before every word may be mere codes, unless the words grade."""
    found = [re.fullmatch(r"(\d\d?)(?:[ =:)(]+([^\d)]+)\)?)?", key) for key in keys]
    numbers = [float(each[1]) for each in found if each]
    words = [each[2] for each in found if each and each[2]]
    if len(set(numbers)) < len(keys) or not words:
        return []
    return numbers if len(words) < len(keys) or _listed(words) or _graded(words) else []
