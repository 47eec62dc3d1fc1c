"""The text encodings that a table may be in, and chardet's guess among them."""

import codecs
import re
from collections.abc import Iterable
from itertools import islice

# These are the usual encodings, by Python's names. `wording.encodings` has the user's names.
ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp1257", "cp874", "cp932", "gb18030", "cp950", "cp949", "mac-roman"),
)
_CANDIDATES = (
    *(name for name in ENCODINGS if name != "mac-roman"),
    *("utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("iso8859-1", "iso8859-2", "koi8-r", "koi8-u", "euc-jp"),
)
_MOST_TEXTS = 10_000
# Western capitals. Straight after another high byte, one may be half of an East Asian letter.
_CAPITALS = re.compile(rb"(?<![\x80-\xff])[A-Z\xc0-\xde]+")


def as_prose(texts: Iterable[bytes]) -> bytes:
    """Joins the texts that are not ASCII, less the repeats and capitals that mislead chardet."""
    telling = islice((text for text in texts if not text.isascii()), _MOST_TEXTS)
    return _CAPITALS.sub(lambda found: found[0].lower(), b"\n".join(dict.fromkeys(telling)))


def likely_encoding(sample: bytes) -> str | None:
    """Guesses the sample's encoding, or gives None if it is not text."""
    import chardet

    found = chardet.detect(sample, prefer_superset=True, include_encodings=_CANDIDATES)["encoding"]
    return found and codecs.lookup(found).name
