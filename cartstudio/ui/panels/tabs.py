"""The tabs under the tree. Each is made when first shown, and rests while it is hidden."""

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from cartstudio.ui.export_commands import ExportCommands
from cartstudio.ui.focus import Focus
from cartstudio.ui.panels.accuracy import AccuracyPanel
from cartstudio.ui.panels.importance import ImportancePanel
from cartstudio.ui.panels.node import NodePanel
from cartstudio.ui.panels.panel import Panel
from cartstudio.ui.panels.record import RecordPanel
from cartstudio.ui.panels.rows import RowsPanel
from cartstudio.ui.panels.rules import RulesPanel
from cartstudio.ui.tree_commands import TreeCommands
from cartstudio.ui.widgets import stack


class Tabs(QTabWidget):
    def __init__(self, focus: Focus, edits: TreeCommands, exports: ExportCommands) -> None:
        super().__init__()
        self.setAccessibleName("Details")
        self.setMinimumHeight(150)
        self._makers: dict[str, Callable[[], Panel]] = {
            "Try a record": lambda: RecordPanel(focus),
            "Node": lambda: NodePanel(focus, edits),
            "Accuracy": lambda: AccuracyPanel(focus),
            "Rules": lambda: RulesPanel(focus, exports.copy_rules.trigger),
            "Important columns": lambda: ImportancePanel(focus),
            "Rows": lambda: RowsPanel(focus, exports.export_rows),
        }
        self.panels: dict[str, Panel] = {}
        for at, name in enumerate(self._makers):
            self.addTab(QWidget(), name)
            QShortcut(QKeySequence(f"Ctrl+{at + 1}"), self, lambda at=at: self.setCurrentIndex(at))
        self.currentChanged.connect(self._refresh)
        focus.changed.connect(self._refresh)

    def _refresh(self) -> None:
        name = self.tabText(self.currentIndex())
        if name not in self.panels:
            self.panels[name] = self._makers[name]()
            self.currentWidget().setLayout(stack(self.panels[name]))
        self.panels[name].refresh()
