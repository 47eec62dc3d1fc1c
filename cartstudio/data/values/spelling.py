"""Which spellings count as the same value."""

import re
import unicodedata


def spelling_key(text: str) -> str:
    """Return a key that is equal for texts that differ only in case, spaces or Unicode
    composition.
    """
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def heading_key(text: str) -> str:
    """Return a key that is equal for headings that differ only in case, spaces or underscores."""
    return spelling_key(text).replace("_", "").replace(" ", "")


def heading_words(name: str) -> str:
    """Return the heading as words in lower case: `zipCode_2` gives `zip code 2`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
