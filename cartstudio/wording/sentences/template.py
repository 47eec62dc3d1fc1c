"""The sentence for one kind of `Message`. It is translated each time that it is shown."""

from collections.abc import Callable, Mapping
from typing import Any

from cartstudio.wording.catalogue import filled
from cartstudio.wording.language import in_use
from cartstudio.wording.lists import named, quoted


class Sentence:
    """A text with places, and for some of them the function that writes their fact.

    The place `{column}` is written as a column's name. Any other fact stands as it is.
    """

    def __init__(self, text: str, /, **writers: Callable[[Any], str]) -> None:
        self.text = text
        self._writers = {"column": named, **writers}

    def filled(self, facts: Mapping[str, Any]) -> str:
        return filled(in_use().translations.gettext(self.text), self._places(facts))

    def _places(self, facts: Mapping[str, Any]) -> dict[str, object]:
        return {name: self._written(name, fact) for name, fact in facts.items()}

    def _written(self, name: str, fact: object) -> object:
        if fact is None:  # A report has withheld what a cell holds.
            return quoted("…")
        return self._writers[name](fact) if name in self._writers else fact


class Plural(Sentence):
    """A sentence whose form depends on the fact called `count`."""

    def __init__(self, one: str, many: str, /, **writers: Callable[[Any], str]) -> None:
        super().__init__(one, **writers)
        self.many = many

    def filled(self, facts: Mapping[str, Any]) -> str:
        text = in_use().translations.ngettext(self.text, self.many, facts["count"])
        return filled(text, self._places(facts))
