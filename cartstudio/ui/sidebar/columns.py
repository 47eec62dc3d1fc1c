"""The list of columns: the tree's own first, each with a small histogram and a tick to use it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from cartstudio import words
from cartstudio.data.steps import Recode, Rename
from cartstudio.data.table import ColumnChoice, Kind, Table
from cartstudio.data.values.spelling import spelling_key
from cartstudio.diagram.shapes import Box, Label, Lines, Patches, Shape
from cartstudio.diagram.text import elide
from cartstudio.diagram.theme import blend
from cartstudio.project.growth import Recipe
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.ui.base.style import theme
from cartstudio.ui.commands.menus import add_groups, command, toggle
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.dialogs.values import OrderDialog
from cartstudio.ui.sidebar.sketch import Sketch
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.lists import ShapeList

_HEIGHT = 28
_TICK_REACH = 26
_KINDS: dict[Kind, str] = {
    "number": "Numbers",
    "date": "Dates",
    "duration": "Times",
    "category": "Categories",
}


class ColumnList(ShapeList):
    def __init__(self, document: Document, preparing: PrepareCommands) -> None:
        super().__init__("Columns to predict from", _HEIGHT, self._draw)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setViewportMargins(4, 0, 2, 0)
        self._document = document
        self._preparing = preparing
        self.names: list[str] = []  # those listed
        self._every: list[str] = []
        self._used: set[str] = set()
        self._in_tree: list[str] = []
        self._reasons: dict[str, str] = {}
        self._sought = ""
        self._is_ticking = False
        self._table: Table | None = None
        self._frequencies: Ints | None = None
        self._sketches: dict[str, Sketch] = {}
        self.menu = QMenu(self)
        document.recipe_changed.connect(self._refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 2 * _HEIGHT)

    def search(self, text: str) -> None:
        self._sought = spelling_key(text)
        self._list()

    def _refresh(self, recipe: Recipe) -> None:
        project = self._document.project
        findings = project.grown.findings
        frequencies = project.grown.model.data.frequencies
        if recipe.table is not project.source.table:
            frequencies = None
        if recipe.table is not self._table or frequencies is not self._frequencies:
            self._table = recipe.table
            self._frequencies = frequencies
            self._sketches = {}
        columns = project.tree.schema.columns
        self._in_tree = [columns[at].name for at in project.tree.ranked_columns]
        self._used = set(project.source.roles.predictors(recipe.table.frame.columns, recipe.ticks))
        self._reasons = {finding.column: finding.text for finding in findings}
        names = [name for name in recipe.table.frame.columns.tolist() if name != recipe.target]
        # Rows keep their places for as long as the user is at work among them.
        if set(names) != set(self._every) or not (self._is_ticking or self.underMouse()):
            ranks = {name: rank for rank, name in enumerate(self._in_tree)}
            aside = {finding.column for finding in findings if finding.set_aside}
            self._every = sorted(names, key=lambda n: ranks.get(n, len(ranks) + (n in aside)))
        self._list()

    def _list(self) -> None:
        at = self.currentIndex().row()
        current = self.names[at] if at >= 0 else None
        sought = self._sought
        self.names = [name for name in self._every if not sought or sought in spelling_key(name)]
        self.show_rows(len(self.names), self._describe)
        if current in self.names:
            self.setAutoScroll(False)
            self.setCurrentIndex(self.cells.index(self.names.index(current), 0))
            self.setAutoScroll(True)

    def _stop_ticking(self) -> None:
        if not self.menu.isVisible():
            self._is_ticking = False
            if self._document.project.has_rows:
                self._refresh(self._document.recipe)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._stop_ticking()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._stop_ticking()

    def _sketch(self, name: str) -> Sketch:
        if name not in self._sketches and self._table is not None:
            self._sketches[name] = Sketch(self._table.frame[name], self._frequencies)
        return self._sketches[name]

    def _describe(self, at: int) -> str:
        name = self.names[at]
        state = "used" if name in self._used else "not used"
        advice = self._reasons.get(name, "Click its name to change how it is read.")
        return f"{name}: {self._sketch(name).about}, {state}.\n{advice}"

    def _draw(self, at: int, width: float) -> list[Shape]:
        name = self.names[at]
        colours = theme()
        sketch = self._sketch(name)
        is_used = name in self._used
        ink = colours.ink if is_used and name in self._in_tree else colours.muted
        middle = _HEIGHT / 2
        is_aside = name in self._reasons and not is_used
        room = width - (82 if is_aside else 70)
        shapes: list[Shape] = [Label(28, middle, elide(name, room, 13), 13, ink, anchor="start")]
        if is_aside:
            shapes.append(Label(width - 4, middle, "set aside", 11, colours.muted, anchor="end"))
        else:
            step = 34 / max(len(sketch.bars), 2)
            lefts = width - 38 + step * np.arange(len(sketch.bars))
            feet = np.full(len(lefts), middle + 8)
            bars = np.stack([lefts, lefts + step - 1, feet - np.ceil(sketch.bars * 15), feet], 1)
            shapes.append(Patches(bars, blend(colours.panel, colours.muted, 0.2 + 0.2 * is_used)))
        if not is_used:
            return [*shapes, Box(7.5, 7.5, 13, 13, colours.paper, stroke=colours.muted, radius=4)]
        tick = Lines(
            np.array([(10.2, 13.2, 14, 17), (12.4, 17.9, 17, 10.8)]), colours.on_accent, width=1.8
        )
        return [*shapes, Box(7, 7, 14, 14, colours.accent, radius=4), tick]

    def _toggle(self, at: int) -> None:
        if at >= 0:
            name = self.names[at]
            is_used = name in self._used
            self._is_ticking = True
            self._document.tick(
                f"{'Leave out' if is_used else 'Use'} {words.shorten(name, 30)}",
                {name: not is_used},
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = self.indexAt(event.position().toPoint()).row()
        if event.button() == Qt.MouseButton.LeftButton and event.position().x() < _TICK_REACH:
            self._toggle(at)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._show_menu(at, event.globalPosition().toPoint())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._show_menu(self.currentIndex().row(), event.globalPos())

    def _show_menu(self, at: int, where: QPoint) -> None:
        if at < 0 or self._table is None:
            return
        name = self.names[at]
        menu = self.menu
        table = self._table
        kind = table.readings[name].kind
        # How a column is read is said of the file's own column.
        derivation = table.readings[name].derivation
        is_read = derivation is None or isinstance(derivation.step, Rename)
        source = derivation.inputs[0].name if derivation else name
        choice = table.options.columns.get(source, ColumnChoice())
        menu.clear()
        kinds = []
        for each, text in _KINDS.items():
            read = partial(self._read_as, source, replace(choice, kind=each, order=()))
            kinds.append(toggle(menu, f"Read as {text.lower()}", read))
        kinds[list(_KINDS).index(kind)].setChecked(True)
        flipped = replace(choice, merge_spellings=not choice.merge_spellings)
        merge = partial(self._read_as, source, flipped)
        merges = toggle(menu, "Merge spellings that differ in case or spaces", merge)
        merges.setChecked(choice.merge_spellings)
        order = command(menu, "Put the values in order…", partial(self._order, source, choice))
        ticks = [
            command(menu, text, partial(self._document.tick, text, marks))
            for text, marks in (
                ("Use every column", dict.fromkeys(self._every, True)),
                ("Use only this column", {other: other == name for other in self._every}),
            )
        ]
        add = self._preparing.add
        steps = [command(menu, "Rename…", partial(add, Rename, Rename(name, name)))]
        if kind in ("category", "number"):
            recode = partial(add, Recode, Recode((name,), {}))
            steps.insert(0, command(menu, "Group, rename or blank its values…", recode))
        if is_read:
            add_groups(menu, kinds, [order, merges] if kind == "category" else [])
        add_groups(menu, steps, ticks)
        menu.popup(where)

    def _order(self, name: str, choice: ColumnChoice) -> None:
        assert self._table is not None
        dialog = OrderDialog(self, name, list(self._table.raw.frame[name].cat.categories))
        if dialog.ask():
            self._read_as(name, replace(choice, order=dialog.order))

    def _read_as(self, name: str, choice: ColumnChoice, _: bool = True) -> None:
        assert self._table is not None
        options = self._document.import_options
        changed = replace(options, columns={**options.columns, name: choice})
        self._document.regrow(f"Change how {words.shorten(name, 30)} is read", options=changed)
