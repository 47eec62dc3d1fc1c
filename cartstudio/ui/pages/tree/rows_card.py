"""The card of the rows that a lasso, or another page, has picked."""

from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.card import Card
from cartstudio.ui.widgets.controls import button
from cartstudio.ui.widgets.layouts import STRETCH, row
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import row_words


class RowsCard(Card):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.copy.hide()
        rows = button(
            _("Show them on the Data page"), lambda: state.open_page(PageName.DATA), "link"
        )
        self.hold(row(rows, STRETCH))
        Follower(state, self, self._refresh, Aspect.SELECTION)

    def _refresh(self, _changed: Aspect) -> None:
        if (picked := self._state.picked) is not None:
            rows = row_words(self._state.project).counted(len(picked.rows))
            self.title.setText(_("You have picked {rows}", rows=rows))
