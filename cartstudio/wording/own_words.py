"""Words that the program itself puts into data. They are saved in English, and shown translated."""

from cartstudio.data.table import DRAWING, PASTED
from cartstudio.wording.catalogue import _, pgettext


def table_title(name: str) -> str:
    """A file's name, or the words for a table that has no file."""
    if name == DRAWING:
        return pgettext("the name of drawn data", "Drawing")
    return _("Pasted table") if name == PASTED else name
