"""The names by which users know the text encodings."""

from cartstudio.wording.sentences.template import Sentence

_NAMES = {
    "utf-8": Sentence("Unicode (UTF-8)"),
    "utf-16": Sentence("Unicode (UTF-16)"),
    "cp1252": Sentence("Western European (Windows-1252)"),
    "cp1250": Sentence("Central European (Windows-1250)"),
    "cp1251": Sentence("Cyrillic (Windows-1251)"),
    "cp1253": Sentence("Greek (Windows-1253)"),
    "cp1254": Sentence("Turkish (Windows-1254)"),
    "cp1255": Sentence("Hebrew (Windows-1255)"),
    "cp1256": Sentence("Arabic (Windows-1256)"),
    "cp1257": Sentence("Baltic (Windows-1257)"),
    "cp874": Sentence("Thai (Windows-874)"),
    "cp932": Sentence("Japanese (Shift JIS)"),
    "gb18030": Sentence("Simplified Chinese (GB 18030)"),
    "cp950": Sentence("Traditional Chinese (Big5)"),
    "cp949": Sentence("Korean (Windows-949)"),
    "mac-roman": Sentence("Western European (Mac)"),
}


def encoding_name(encoding: str) -> str:
    """Return the user's name for what Python calls `encoding`, or that itself if it is an
    unusual one.
    """
    return _NAMES[encoding].filled({}) if encoding in _NAMES else encoding
