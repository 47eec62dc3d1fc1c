"""All of the record's values, each with a lock."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QToolButton, QWidget

from cartstudio.data.values.spelling import spelling_key
from cartstudio.tree.core.columns import Column
from cartstudio.ui.base.style import icon
from cartstudio.ui.pages.tree.value_field import ValueField
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import button, icon_button, label, named
from cartstudio.ui.widgets.layouts import framed, refill, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.names import column_name

_MOST_FIELDS = 24  # This holds for each of the two groups. The search box reaches the rest.
_FIELD_WIDTH = 160


class RecordForm(QWidget):
    echoed = Signal(str)

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._groups: list[list[Column]] = [[], []]  # These are the columns in each of the grids.
        self._shows_rest = False
        self.fields: dict[Column, ValueField] = {}
        self.locks: dict[Column, QToolButton] = {}
        self.more = button("", self._toggle_rest, "link")
        self.search = named(QLineEdit(placeholderText=_("Find a column")), _("Find a column"))
        self.search.textEdited.connect(lambda: self._refresh(Aspect.ALL))
        self._grids = framed(stack()), framed(stack())
        main, rest = self._grids
        self.setLayout(stack(main, self.more, self.search, rest))
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.PLOT | Aspect.RECORD)

    def _refresh(self, changed: Aspect) -> None:
        if changed & (Aspect.PROJECT | Aspect.PLOT):
            self._choose_fields()
        for column, field in self.fields.items():
            field.refresh()
            self.locks[column].setChecked(column.name in self._state.view.locked)

    def _choose_fields(self) -> None:
        tree = self._state.project.tree
        columns = tree.schema.columns
        used = tree.ranked_columns
        main = list(dict.fromkeys([*self._state.plotted, *used]))[:_MOST_FIELDS]
        rest = [at for at in range(len(columns)) if at not in main]
        self.more.setText(_more_columns(len(rest), are_used=bool(set(rest) & set(used))))
        self.more.setIcon(icon("caret-down" if self._shows_rest else "caret-right"))
        self.more.setVisible(bool(rest))
        self.search.setVisible(self._shows_rest and len(rest) > _MOST_FIELDS)
        found = [at for at in rest if self._shows_rest and self._is_sought(columns[at])]
        groups = [[columns[at] for at in group] for group in (main, found[:_MOST_FIELDS])]
        shown = {column for group in groups for column in group}
        self.fields = {column: field for column, field in self.fields.items() if column in shown}
        self.locks = {column: self.locks[column] for column in self.fields}
        for holder, group, before in zip(self._grids, groups, self._groups, strict=True):
            if group != before:
                refill(holder, self._grid(group))
        self._groups = groups

    def _is_sought(self, column: Column) -> bool:
        names = column.name, column_name(self._state.project.tree, column.name)
        return any(spelling_key(self.search.text()) in spelling_key(name) for name in names)

    def _grid(self, columns: list[Column]) -> QGridLayout:
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        for line, column in enumerate(columns):
            name = shorten(column_name(self._state.project.tree, column.name), 200)
            field = self.fields[column] = ValueField(self._state, column)
            field.widget.setFixedWidth(_FIELD_WIDTH)
            field.echoed.connect(self.echoed)
            about = _("Never suggest changing {column}", column=name)
            toggle = partial(self._toggle_lock, column.name)
            lock = self.locks[column] = icon_button("lock-simple-open-light", about, toggle, "bare")
            lock.setCheckable(True)
            lock.toggled.connect(partial(_show_lock, lock))
            for place, part in enumerate((label(name, wraps=True), field.widget, lock)):
                grid.addWidget(part, line, place)
        return grid

    def _toggle_rest(self) -> None:
        self._shows_rest = not self._shows_rest
        self._refresh(Aspect.ALL)

    def _toggle_lock(self, name: str) -> None:
        self._state.set(locked=self._state.view.locked ^ {name})


def _more_columns(count: int, are_used: bool) -> str:
    if are_used:
        return ngettext("{count} more column", "{count} more columns", count)
    return ngettext(
        "{count} column this tree does not use", "{count} columns this tree does not use", count
    )


def _show_lock(lock: QToolButton, is_locked: bool) -> None:
    lock.setIcon(icon("lock-simple-fill" if is_locked else "lock-simple-open-light"))
