"""The columns that matter most to the tree, each with a bar."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from cartstudio.diagram.shapes import Box, Label, Shape
from cartstudio.diagram.text import wrap
from cartstudio.diagram.theme import blend
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import label, tip
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.ui.widgets.lists import ShapeList
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.names import column_name
from cartstudio.wording.numbers import percent

_LINE = 28
_BAR = 96
_FIGURE = 44


class Importance(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._shares: list[tuple[str, float]] = []
        self._title = label(role="strong", wraps=True)
        self.bars = ShapeList(_("What matters most"), _LINE, self._draw)
        self.bars.setSelectionMode(self.bars.SelectionMode.NoSelection)
        self.bars.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.bars.setMinimumHeight(3 * _LINE)
        self.setLayout(stack(self._title, Grow(self.bars), gap=2))
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.LOOK)

    def _refresh(self, changed: Aspect) -> None:
        tree = self._state.project.tree
        shares = [(column_name(tree, name), share) for name, share in tree.important_columns()]
        self._shares = shares
        self.bars.show_rows(len(shares), lambda at: f"{shares[at][0]}: {percent(shares[at][1])}")
        self._title.setText(_("What matters most") if shares else _("No column matters yet"))
        about = [
            _("Each bar is a column's share of the tree's sorting (variable importance)."),
            _("A column can rank low just because another one says the same thing."),
        ]
        if unused := len(tree.schema.columns) - len(shares):
            about.append(
                ngettext("{count} column had no part.", "{count} columns had no part.", unused)
            )
        self._title.setToolTip(tip(" ".join(about)))

    def _draw(self, at: int, width: float) -> list[Shape]:
        name, share = self._shares[at]
        colours = theme()
        start = width - _BAR - _FIGURE
        middle = _LINE / 2
        length = max(_BAR * share / self._shares[0][1], 2)
        fill = blend(colours.paper, colours.accent, 0.55)
        shapes: list[Shape] = [
            Box(start, middle - 5, length, 10, fill, radius=3),
            Label(width - 2, middle, percent(share), 13, colours.muted, anchor="end"),
        ]
        parts = wrap(name, start - 8, 13)
        if len(parts) > 1:
            parts = wrap(name, start - 8, 12)
        for line, part in enumerate(parts):
            y = middle + (line - (len(parts) - 1) / 2) * 13
            shapes.append(Label(0, y, part, 14 - len(parts), colours.ink, anchor="start"))
        return shapes
