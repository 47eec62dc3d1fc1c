"""The text encodings that a table may be in, and chardet's guess among them."""

import codecs
import re
from collections.abc import Iterable
from itertools import islice

# Python's name for each of the usual encodings, and the user's.
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "mac-roman": "Western European (Mac)",
}
_CANDIDATES = (
    *(name for name in ENCODINGS if name != "mac-roman"),
    *("utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("iso8859-1", "iso8859-2", "koi8-r", "koi8-u", "euc-jp"),
)
_MOST_TEXTS = 10_000
# Western capitals. Straight after another high byte, one may be half of an East Asian letter.
_CAPITALS = re.compile(rb"(?<![\x80-\xff])[A-Z\xc0-\xde]+")


def as_prose(texts: Iterable[bytes]) -> bytes:
    """The texts that are not ASCII, without the repeats and capitals that mislead chardet."""
    telling = islice((text for text in texts if not text.isascii()), _MOST_TEXTS)
    return _CAPITALS.sub(lambda found: found[0].lower(), b"\n".join(dict.fromkeys(telling)))


def likely_encoding(sample: bytes) -> str | None:
    """None if the sample is not text."""
    import chardet

    found = chardet.detect(sample, prefer_superset=True, include_encodings=_CANDIDATES)["encoding"]
    return found and codecs.lookup(found).name
