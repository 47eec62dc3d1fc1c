"""The "Important columns" tab."""

from cartstudio import words
from cartstudio.diagram.shapes import Shape
from cartstudio.diagram.text import width_of
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.panel import MARGINS, Panel
from cartstudio.ui.widgets.controls import label, tip
from cartstudio.ui.widgets.layouts import STRETCH, divider, row, stack
from cartstudio.ui.widgets.lists import ShapeList, bar_row


class ImportancePanel(Panel):
    follows = Aspect.PROJECT | Aspect.LOOK

    def __init__(self, state: ViewState) -> None:
        super().__init__(state)
        self.shares: list[tuple[str, float]] = []
        self.bars = ShapeList("Important columns", 26, self._draw)
        self.bars.setSelectionMode(self.bars.SelectionMode.NoSelection)
        self.about = label(role="muted", wraps=True)
        self.about.setFixedWidth(280)
        self.about.setToolTip(tip("Variable importance: the total decrease in impurity"))
        self.hold(row(self.bars, divider(), stack(self.about, STRETCH), margins=MARGINS, gap=16))

    def refresh(self, changed: Aspect) -> None:
        tree = self.state.project.tree
        self.shares = tree.important_columns()
        if not self.shares:
            self.explain("No column matters yet, as the tree has no split that gains anything.")
            return
        self.bars.show_rows(
            len(self.shares),
            lambda at: f"{self.shares[at][0]}: {words.percent(self.shares[at][1])}",
        )
        unused = len(tree.schema.columns) - len(self.shares)
        rest = f" {words.count(unused, 'other column')} had no part in it." if unused else ""
        self.about.setText(
            f"Each bar is a column's share of the sorting that this tree does.{rest}\n\n"
            "A column can rank low just because another one says the same thing."
        )

    def _draw(self, at: int, width: float) -> list[Shape]:
        name, share = self.shares[at]
        names = min(max(width_of(each[:60], 13) for each, _ in self.shares[:50]) + 2, width * 0.35)
        return bar_row(
            name, share / self.shares[0][1], words.percent(share), theme().accent, width, names
        )
