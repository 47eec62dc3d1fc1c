"""The Data page's corner of the top bar: the file's facts, and the Prepare menu."""

from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from cartstudio.ui.pages.data.listing import Listing
from cartstudio.ui.widgets.controls import Line, tip
from cartstudio.ui.widgets.layouts import row
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.own_words import table_title


class Corner(QFrame):
    def __init__(self, menu: QMenu) -> None:
        super().__init__()
        self.facts = Line(role="muted")
        self.prepare = QPushButton(_("Prepare"))
        self.prepare.setProperty("role", "menu")
        self.prepare.setMenu(menu)
        self.setLayout(row(self.facts, self.prepare, gap=12))

    def tell_name(self, name: str) -> None:
        self.facts.setText(shorten(name, 50))

    def tell(self, listing: Listing) -> None:
        table = listing.columns.table
        lines, columns = table.frame.shape
        every = len(table.raw.frame)
        if listing.columns.frequencies is not None:
            rows = ngettext("{count} line", "{count} lines", lines)
        elif lines < every:
            rows = ngettext("{kept} of {count} row", "{kept} of {count} rows", every, kept=lines)
        else:
            rows = ngettext("{count} row", "{count} rows", lines)
        width = ngettext("{count} column", "{count} columns", columns)
        self.facts.setText(" · ".join([shorten(table_title(table.name), 50), rows, width]))
        self.facts.setToolTip(tip(str(table.path or table_title(table.name))))
