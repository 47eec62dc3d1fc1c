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
    "checking": Sentence("Checking the project"),
    "checking_saved_file": Sentence("Checking the saved file"),
    "not_a_project": Sentence("{name} is not a CART Studio project."),
    "damaged": Sentence("{name} is damaged or cut short, so it cannot be opened."),
    "from_newer_version": Sentence(
        "{name} was saved by a newer version of CART Studio; update this one to open it."
    ),
    "too_large_to_save": Sentence(
        "The project was not saved, as the file would be too large to open. No file has been "
        "changed."
    ),
    "would_not_open": Sentence(
        "The project was not saved, as the file would be one that does not open. No file has been "
        "changed."
    ),
    "too_large": Sentence("Unpacked, the project is larger than any that can be opened."),
    "being_checked": Sentence("A first look: its size and score are still being checked."),
    "unchecked": Sentence("This tree's size has not been checked."),
    "check_now": Sentence("Check it now"),
}
