"""Saving and opening projects."""

import re
from collections.abc import Mapping
from typing import Any

from cartstudio.wording.sentences.template import Sentence

_PLACE = re.compile(r"\{(\w+)\}")
# A long fact that was repeated without limit would fill the memory.
_MOST_PLACES = 16


class SavedText(Sentence):
    """A sentence that a project of version 1 or 2 saved in English, as the fact `template`."""

    def filled(self, facts: Mapping[str, Any]) -> str:
        # The template comes from a file, so it must not reach attributes, as `str.format` can.
        places = self._places(facts)
        return _PLACE.sub(
            lambda found: str(places.get(found[1], found[0])), facts["template"], _MOST_PLACES
        )


SENTENCES: dict[str, Sentence] = {
    "saved_text": SavedText(""),
    "unknown_notice": Sentence("A note was saved here that this version cannot show."),
    "saving": Sentence("Saving"),
    "opening": Sentence("Opening the project"),
    "too_large": Sentence("Unpacked, the project is larger than any that can be opened."),
    "being_checked": Sentence("A first look: its size and score are still being checked."),
    "unchecked": Sentence("This tree's size has not been checked."),
    "check_now": Sentence("Check it now"),
}
