"""The Data page: the user's own table, and at first the question of what to predict."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QTabBar

from cartstudio.tree.explain.trace import entries_of_row
from cartstudio.ui.commands.target_choice import TargetChoice
from cartstudio.ui.pages.data.asking import Asking
from cartstudio.ui.pages.data.column_menu import ColumnMenu
from cartstudio.ui.pages.data.corner import Corner
from cartstudio.ui.pages.data.grid import Grid
from cartstudio.ui.pages.data.listing import Listing, Sorting
from cartstudio.ui.pages.data.side import Side
from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Line, button, label, search_field
from cartstudio.ui.widgets.layouts import Grow, divider, framed, row, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import quoted
from cartstudio.wording.names import row_words
from cartstudio.wording.own_words import table_title
from cartstudio.wording.steps import filter_title

_FIRST_SKETCHED = 16  # About this many columns are in sight at first.


class DataPage(Page):
    needs_tree = False
    follows = Aspect.PROJECT | Aspect.SELECTION

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self._runner = state.runner(self)
        self._sorting = Sorting()
        self._pointed = ""  # The next listing scrolls to this column.
        self.targets = TargetChoice(self, state)
        self.corner = self.facts = Corner(commands.shell.menus.prepare)
        self.asking = Asking(state, self.targets.predict)
        self.side = Side(state, commands.preparing, self.targets)
        self.grid = Grid()
        self.side.pointed.connect(self._point_at)
        self.grid.followed.connect(self._trace)
        self.grid.headings.chosen.connect(self._choose_heading)
        self.grid.headings.menu_wanted.connect(self._offer_menu)
        self.menu = ColumnMenu(self, state.document, commands.preparing, self.targets, self._sort)
        self.about = Line(role="title")
        self.advice = Line(role="muted")
        self.advice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._all = button(_("Show all rows"), self._show_all, "link")
        self._save = button(_("Save these rows…"), commands.exports.export_rows, "link")
        self.search = search_field(_("Find a row or a column"))
        self.search.setFixedWidth(
            max(190, self.fontMetrics().horizontalAdvance(self.search.placeholderText()) + 50)
        )
        self.search.textEdited.connect(lambda: self._list())
        self.search.returnPressed.connect(lambda: self._list(takes_first=True))
        parts = self.about, self._all, Grow(self.advice), self._save, self.search
        self._bar = framed(row(*parts, margins=(16, 9, 12, 9), gap=10), "headline")
        rows = stack(self._bar, Grow(self.grid), gap=0)
        self._table = framed(row(Grow(rows), divider(), self.side, gap=0))
        self._no_rows = label(role="muted", wraps=True)
        self._no_rows.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(stack(self.asking, Grow(self._table), Grow(self._no_rows), gap=0))
        self._forget()

    def begin(self) -> None:
        self._forget()
        if self.isVisible():
            self.refresh(Aspect.ALL)

    def _forget(self) -> None:
        self._sorting = Sorting()
        self.search.clear()
        self.grid.list_rows(None)
        self.asking.clear()
        self.side.clear()
        self._bar.hide()
        self.facts.tell_name("")

    def showEvent(self, event: QShowEvent) -> None:
        is_leafing = isinstance(QApplication.focusWidget(), QTabBar)  # The arrows change the page.
        if not (is_leafing or self.state.document.unasked):
            self.grid.setFocus()

    def begin_search(self) -> None:
        self._bar.show()
        self.search.setFocus()
        self.search.selectAll()

    def refresh(self, changed: Aspect) -> None:
        document = self.state.document
        has_table = document.table is not None
        self.asking.setVisible(document.unasked is not None)
        self._table.setVisible(has_table)
        self._no_rows.setVisible(not has_table)
        self.facts.prepare.setEnabled(has_table)
        if not has_table:
            self._tell_of_no_rows()
            return
        if Aspect.PROJECT in changed:
            self.side.refresh()
            if document.unasked:
                self.asking.refresh(document.unasked)
        if Aspect.SELECTION in changed and (self.state.view.selected or self.state.picked):
            self.search.clear()
        self._list()

    def _tell_of_no_rows(self) -> None:
        source = self.state.project.source
        self.facts.tell_name(table_title(source.name))
        text = _(
            "This tree was saved without its rows. It can still be read, shared, and used to "
            "score a file."
        )
        self._no_rows.setText("\n\n".join(filter(None, [text, filter_title(source.stated_filter)])))

    def _list(self, takes_first: bool = False) -> None:
        state = self.state
        sought = self.search.text().strip()
        earlier = self.grid.listing.columns if self.grid.listing else None
        make = partial(
            Listing.of, state.project, state.view.selected, state.picked, self._sorting, sought
        )

        def work() -> Listing:
            listing = make(earlier)
            for key in listing.keys[:_FIRST_SKETCHED]:
                _ = isinstance(key, str) and listing.columns.sketch(key).bars
            _ = listing.titles, listing.numeric, listing.count
            return listing

        def show(listing: Listing) -> None:
            self.grid.list_rows(listing)
            self.facts.tell(listing)
            self._tell(listing, "" if listing.found_column else sought)
            self.grid.show_column(listing.found_column or self._pointed)
            self._pointed = ""
            if takes_first and len(listing.rows):
                self.grid.setFocus()
                if not listing.found_column:
                    self.grid.setCurrentIndex(self.grid.cells.index(0, 0))

        self._runner.start(lambda _job: work(), show)

    def _tell(self, listing: Listing, sought: str) -> None:
        picked = self.state.picked
        rows = row_words(listing.project).counted(listing.count)
        if listing.columns.frequencies is not None:
            lines = len(listing.rows)
            # Only some of the rows that a picked line stands for may be meant.
            if picked:
                rows = ngettext("{count} line", "{count} lines", lines)
            else:
                rows = ngettext(
                    "{rows} in {count} line", "{rows} in {count} lines", lines, rows=rows
                )
        about = rows
        if sought:
            about = _("{rows} with {text}", rows=rows, text=quoted(sought))
        elif picked:
            # Translators: as in "12 rows inside the lasso".
            about = _("{rows} {which}", rows=rows, which=picked.about)
        elif self.state.view.selected:
            about = _("{rows} in the selected box", rows=rows)
        is_narrowed = about != rows
        has_tree = listing.answers is not None
        self.about.setText(about)
        can_follow = has_tree and len(listing.rows) > 0
        self.advice.setText(_("Click one to follow it through the tree.") if can_follow else "")
        self._all.setVisible(is_narrowed)
        self._save.setVisible(has_tree and not sought and not (picked and picked.in_test_file))
        self._bar.setVisible(has_tree or is_narrowed or self.search.hasFocus())

    def _point_at(self, column: str) -> None:
        self._pointed = column

    def _show_all(self) -> None:
        self.search.clear()
        self.state.select(None)
        self._list()

    def _sort(self, sorting: Sorting) -> None:
        self._sorting = sorting
        self._list()

    def _choose_heading(self, at: int) -> None:
        if (listing := self.grid.listing) is None:
            return
        key = listing.keys[at]
        if self.state.document.unasked and isinstance(key, str):
            self.targets.predict(key)
        else:
            self._sort(Sorting(key, self._sorting == Sorting(key)))

    def _offer_menu(self, at: int, where: QPoint) -> None:
        if (listing := self.grid.listing) is None:
            return
        if isinstance(name := listing.keys[at], str):
            self.menu.offer(name, where)
        else:
            self._choose_heading(at)

    def _trace(self, line: int) -> None:
        listing = self.grid.listing
        if listing is None or listing.answers is None or listing.project is not self.state.project:
            return
        at = int(listing.rows[line])
        title = listing.identifier(line)
        if listing.columns.table is listing.project.source.table:
            self.state.trace_row(at, title)
        else:
            self.state.place(entries_of_row(listing.answers.data, at), title)
        self.state.open_page(PageName.TREE)
