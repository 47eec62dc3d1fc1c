"""The tabs under the tree. Each is made when first shown, and rests while it is hidden."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QScrollArea, QTabWidget

from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.accuracy import AccuracyPanel
from cartstudio.ui.tabs.importance import ImportancePanel
from cartstudio.ui.tabs.node import NodePanel
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.tabs.record import RecordPanel
from cartstudio.ui.tabs.rows import RowsPanel
from cartstudio.ui.tabs.segments import SegmentsPanel


class Tabs(QTabWidget):
    def __init__(self, state: ViewState, edits: TreeCommands, exports: ExportCommands) -> None:
        super().__init__()
        self._state = state
        self.setAccessibleName("Details")
        self.setMinimumHeight(100)
        self._makers: dict[str, Callable[[], Panel]] = {
            "Segments": lambda: SegmentsPanel(state, exports),
            "Try a record": lambda: RecordPanel(state),
            "Node": lambda: NodePanel(state, edits),
            "Accuracy": lambda: AccuracyPanel(state, exports.output),
            "Important columns": lambda: ImportancePanel(state),
            "Rows": lambda: RowsPanel(state, exports.export_rows),
        }
        self._begun_at = 0
        self._target = ""
        self.panels: dict[str, Panel] = {}
        for at, name in enumerate(self._makers):
            page = QScrollArea(widgetResizable=True)
            page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.addTab(page, name)
            QShortcut(QKeySequence(f"Ctrl+{at + 1}"), self, lambda at=at: self.setCurrentIndex(at))
        self.currentChanged.connect(self._refresh)
        state.changed.connect(self._follow)

    def begin(self) -> None:
        """For a new project: its segments if they have a ranking, or else a record."""
        is_ranked = self._state.project.segments.is_ranked
        self.setCurrentIndex(list(self._makers).index("Segments" if is_ranked else "Try a record"))
        self._begun_at = self.currentIndex()

    def find_row(self) -> bool:
        """Whether the rows are in sight, and so took the request."""
        panel = self.panels.get("Rows")
        if not (isinstance(panel, RowsPanel) and panel.search.isVisible()):
            return False
        panel.search.setFocus()
        panel.search.selectAll()
        return True

    def _follow(self, changed: Aspect) -> None:
        for name, panel in self.panels.items():
            panel.note(changed, is_in_sight=name == self.tabText(self.currentIndex()))
        # The first target is only a guess, so the one that the user picks gets its own first tab.
        is_other = self._target != self._state.project.tree.schema.target.name
        if is_other and self.currentIndex() == self._begun_at:
            self.begin()
        self._target = self._state.project.tree.schema.target.name
        self._refresh()

    def _refresh(self) -> None:
        name = self.tabText(self.currentIndex())
        if name not in self.panels:
            self.panels[name] = self._makers[name]()
            page = self.currentWidget()
            assert isinstance(page, QScrollArea)
            page.setWidget(self.panels[name])
        self.panels[name].catch_up()
