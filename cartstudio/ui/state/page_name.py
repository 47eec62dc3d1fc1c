"""The pages that the window has."""

from enum import IntEnum

from cartstudio.wording.catalogue import pgettext


class PageName(IntEnum):
    """The pages stand in this order along the top of the window."""

    DATA = 0
    TREE = 1
    SEGMENTS = 2
    CHECK = 3
    SCORE = 4
    SHARE = 5

    @property
    def title(self) -> str:
        titles = (
            pgettext("page", "Data"),
            pgettext("page", "Tree"),
            pgettext("page", "Segments"),
            pgettext("page", "Check"),
            pgettext("page", "Score"),
            pgettext("page", "Share"),
        )
        return titles[self]
