"""Which of a column's known categories a text is. Every interface asks here."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from cartstudio.data import hints
from cartstudio.data.table import Reading
from cartstudio.data.values import blank_markers
from cartstudio.data.values.date_text import DAY_SECONDS
from cartstudio.data.values.spelling import spelling_key

YES = frozenset(hints.words("answers.yes"))
NO = frozenset(hints.words("answers.no"))
# The code pages that a guess most often takes for one another.
_ALIKE_ENCODINGS = ("cp1252", "cp1250", "cp1251")
# A lone letter means yes or no only beside its opposite.
_PARTNERS = {letter: set(words) for letter, words in hints.meanings("answers.partners").items()}
SURELY_YES = YES - _PARTNERS.keys()  # A lone T may as well be a treatment.
_NUMBER = re.compile(r"-?\d{1,15}([.,]\d{1,2}|\.\d+)?", re.ASCII)
_CLOCK = re.compile(r"(\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.0+)?)? ?([ap]m)?", re.ASCII)
_DIGITS = 9  # A time cell is a fraction of a day, which does not come back exactly.


def category_key(text: str) -> str:
    """Return a key that is equal for spellings that differ only in case, spaces or a final full
    stop.
    """
    key = spelling_key(text)
    return key[:-1] if key.endswith(".") and _may_take_a_stop(key[:-1]) else key


def _may_take_a_stop(key: str) -> bool:
    return any(map(str.isalnum, key)) and not key.endswith((".", " "))


def is_yes_no(keys: set[str]) -> bool:
    if any(letter in keys and not keys & partners for letter, partners in _PARTNERS.items()):
        return False
    return keys <= YES | NO and bool(keys & YES) and bool(keys & NO) and keys != {"0", "1"}


def misreadings(text: str, encoding: str | None) -> list[str]:
    """What the text would have been, had its file's encoding been guessed otherwise."""
    others = []
    if encoding in _ALIKE_ENCODINGS and not text.isascii():
        for other in _ALIKE_ENCODINGS:
            with suppress(UnicodeError):
                others.append(text.encode(encoding).decode(other))
    return others


class CategoryLookup:
    """Finds a text as spelled, else by its key, else as the same number or time of day."""

    def __init__(self, categories: Sequence[str], reading: Reading | None = None) -> None:
        self._categories = categories
        self._reading = reading or Reading("category")
        self.exact = {name: code for code, name in enumerate(categories)}

    def find(self, text: str) -> float:
        """Return the category's place, or NaN."""
        code = self.exact.get(text)
        if code is None and not self.is_blank(text):
            key = category_key(text)
            code = self.by_key.get(spelling_key(text), self.by_key.get(key))
            if code is None and (number := _stored_number(key)) is not None:
                code = self.by_number.get(number)
        return math.nan if code is None else code

    def is_blank(self, text: str) -> bool:
        text = text.strip()
        if text in self.exact or text in self._reading.kept_markers:
            return False
        if text in blank_markers.SOMETIMES_BLANK and text not in self._reading.blank_markers:
            return category_key(text) not in self.by_key
        return (
            not text or text in self._reading.blank_markers or blank_markers.is_blank_anywhere(text)
        )

    @cached_property
    def by_key(self) -> dict[str, int]:
        keys: dict[str, int] = {}
        for code, name in enumerate(self._categories):
            keys.setdefault(category_key(name), code)
        if len(keys) == 2 and (is_yes_no(set(keys)) or set(keys) == {"0", "1"}):
            for key, code in list(keys.items()):
                keys |= dict.fromkeys(sorted(YES if key in YES else NO), code)
        # Where one category is another with a full stop, the stop tells them apart.
        spelled = {spelling_key(name): self.exact[name] for name in reversed(self._categories)}
        for key in [key for key in keys if key in spelled and f"{key}." in spelled]:
            keys |= {each: spelled[each] for each in (key, f"{key}.")}
        own = set(map(category_key, self._categories))
        for stored, label in self._reading.declared.labels.items():  # A file may hold bare codes.
            if category_key(label) in own and category_key(stored) not in own:
                code = self.exact.get(label, keys[category_key(label)])
                keys |= dict.fromkeys((category_key(stored), f"{stored}.0"), code)
        if self._reading.file.encoding in _ALIKE_ENCODINGS:
            for code, name in enumerate(self._categories):
                for other in misreadings(name, self._reading.file.encoding):
                    keys.setdefault(category_key(other), code)
        return keys

    @cached_property
    def by_number(self) -> dict[float, int]:
        """Spreadsheets and databases store the code 007 as 7, and 09:00 as 0.375 of a day."""
        numbers = [_stored_number(name.lower()) for name in self._categories]
        uses = Counter(numbers)  # 7 matches neither if there are both 07 and 007.
        return {n: code for code, n in enumerate(numbers) if n is not None and uses[n] == 1}

    def spellings(self) -> Iterator[tuple[str, int]]:
        """Yield the usual texts that `find` knows, for programs that can only compare texts."""
        yield from self.exact.items()
        for key, code in self.by_key.items():
            yield key, code
            if _may_take_a_stop(key) and f"{key}." not in self.by_key:
                yield f"{key}.", code
        for number, code in self.by_number.items():
            if ":" in self._categories[code]:
                minutes, second = divmod(round(number * DAY_SECONDS), 60)
                clock = f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"
                forms = [clock, f"{clock}.000000", clock.removesuffix(":00")]
            else:
                forms = [repr(number), repr(number).removesuffix(".0")]
            yield from ((form, code) for form in forms)


def _stored_number(key: str) -> float | None:
    if _NUMBER.fullmatch(key):
        return round(float(key.replace(",", ".")), _DIGITS)
    if (clock := _CLOCK.fullmatch(key)) is None:
        return None
    hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
    seconds = hour * 3600 + int(clock[2]) * 60 + int(clock[3] or 0)
    return round(seconds / DAY_SECONDS, _DIGITS)
