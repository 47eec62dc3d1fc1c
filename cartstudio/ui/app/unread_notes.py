"""The dot beside the Data page's name, for notes that the user has not seen there yet."""

from PySide6.QtWidgets import QLabel, QTabBar

from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.unasked import Unasked
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.catalogue import _


class UnreadNotes(QLabel):
    """Choosing a target may set columns aside just as the window moves on to the tree."""

    def __init__(self, state: ViewState, tabs: QTabBar) -> None:
        super().__init__(tabs)
        self.setObjectName("unread")
        self.setAccessibleName(_("There are new notes about your data"))
        self.setToolTip(tip(self.accessibleName()))
        self.setFixedSize(7, 7)
        self._tabs = tabs
        self._state = state
        self._seen: set[tuple[str, str]] = set()
        self._noted: set[tuple[str, str]] = set()
        self._read: object = None
        state.document.changed.connect(self._refresh)
        state.page_changed.connect(self._refresh)

    def begin(self) -> None:
        self._seen = set()
        self._refresh()

    def _refresh(self) -> None:
        document = self._state.document
        source = document.project.source
        is_moving_on = isinstance(self._read, Unasked) and not document.unasked
        if source is not self._read:
            self._read = source
            growth = document.project.growth
            found = growth.findings if growth else source.roles.findings("")
            notices = (*found, *source.remarks, *document.table.notices) if document.table else ()
            self._noted = {(notice.kind, notice.column) for notice in notices}
        if self._state.page == PageName.DATA and not is_moving_on:
            self._seen |= self._noted
        self.move(self._tabs.tabRect(PageName.DATA).right() - 12, 11)
        self.setVisible(not self._noted <= self._seen)
