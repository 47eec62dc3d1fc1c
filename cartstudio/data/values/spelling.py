"""Which spellings count as the same value."""

import re
import unicodedata


def spelling_key(text: str) -> str:
    """Equal for texts that differ only in case, spaces or how their characters are composed."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def heading_key(text: str) -> str:
    """Equal for headings that differ only in case, spaces or underscores."""
    return spelling_key(text).replace("_", "").replace(" ", "")


def heading_words(name: str) -> str:
    """`zipCode_2` as `zip code 2`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
