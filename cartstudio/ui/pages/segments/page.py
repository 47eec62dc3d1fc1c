"""The Segments page."""

from PySide6.QtWidgets import QPushButton

from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.pages.segments.acting import Acting
from cartstudio.ui.pages.segments.importance import Importance
from cartstudio.ui.pages.segments.listing import Listing
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import button
from cartstudio.ui.widgets.headline import Headline
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, divider, framed, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.segment_findings import segments_headline, segments_note

_SIDE = 380
_NARROW_SIDE = 330


class SegmentsPage(Page):
    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self.listing = Listing(state, commands.exports)
        hint = _("Show lift and the running shares, or copy or save the table")
        self._table: QPushButton = button(_("Table…"), self._offer_table, "link", hint)
        self.headline = Headline(self._table, wraps=True)
        self.acting = Acting(state)
        self.importance = Importance(state)
        hint = _("Score a file, likeliest rows first, and keep those above the cut-off")
        self._call_list = button(_("Make a call list…"), self._make_call_list, "primary", hint)
        parts = Grow(self.acting, 3), Grow(self.importance)
        figures = Scroller(stack(*parts, margins=(20, 14, 16, 0), gap=10))
        foot = row(self._call_list, STRETCH, margins=(20, 10, 16, 14))
        self._side = framed(stack(Grow(figures), foot, gap=0))
        body = row(Grow(self.listing), divider(), self._side, gap=0)
        self.setLayout(stack(self.headline, Grow(body), gap=0))
        self.listing.sheet.setFocus()

    def refresh(self, changed: Aspect) -> None:
        project = self.state.project
        self.headline.say(segments_headline(project), segments_note(project))
        can_act = project.assessment.top_segments is not None
        self._side.setFixedWidth(_SIDE if can_act else _NARROW_SIDE)
        self.acting.setVisible(can_act)
        self._call_list.setVisible(can_act)

    def begin(self) -> None:
        self.listing.begin()

    def _offer_table(self) -> None:
        self.listing.menu.popup(self._table.mapToGlobal(self._table.rect().bottomLeft()))

    def _make_call_list(self) -> None:
        """The list ends where the line stands, so a cut-off that was only suggested is set."""
        project = self.state.document.project
        if project.cut_off is None and (top := project.assessment.top_segments):
            self.state.document.flag_share(top.share)
        self.commands.exports.call_list.trigger()
