"""`cartstudio --self-test FOLDER`: does the main job once, to show that an installation works."""

import sys
import traceback
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QLabel

from cartstudio.ui.app.window import MainWindow
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.samples import PENGUINS
from cartstudio.wording.catalogue import _
from cartstudio.wording.scores import summary_line

_SUFFIXES = (".svg", ".pdf", ".png", ".pptx", ".html", ".txt", ".xlsx", ".sql", ".cart")


class SelfTest(QObject):
    def __init__(self, window: MainWindow, folder: Path) -> None:
        super().__init__(window)
        self._window = window
        self._folder = folder
        sys.excepthook = lambda _kind, error, trace: self._fail(
            "".join(traceback.format_exception(error))
        )

    def start(self, file: Path | None, target: str | None) -> None:
        self._window.open(file or PENGUINS, target)
        self._window.runner.busy_changed.connect(lambda: QTimer.singleShot(200, self, self._use))

    def _use(self) -> None:
        from cartstudio.compiling.jit import has_compiled
        from cartstudio.export.formats import export
        from cartstudio.project.file.opening import open_project

        workspace = self._window.workspace
        if self._window.runner.job is not None:
            return
        if workspace is None or self._window.problem.isVisible():
            self._fail(self._window.problem.text.text())
            return
        if unasked := workspace.document.unasked:
            # The test goes on when this tree has been grown.
            target = next(iter(unasked.proposed), str(unasked.recipe.table.frame.columns[-1]))
            workspace.document.regrow(target, replace(unasked.recipe, target=target))
            return
        workspace.state.open_page(PageName.TREE)
        QApplication.processEvents()
        view = workspace.findChild(QGraphicsView, "region_plot")
        assert view is not None
        plot = view.viewport()
        middle = QPointF(plot.rect().center())
        left = Qt.MouseButton.LeftButton
        for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            click = QMouseEvent(
                kind, middle, plot.mapToGlobal(middle), left, left, Qt.KeyboardModifier.NoModifier
            )
            QApplication.sendEvent(plot, click)
        self._folder.mkdir(parents=True, exist_ok=True)
        for suffix in _SUFFIXES:
            export(workspace.state.project, workspace.state.view, self._folder / f"tree{suffix}")
        self._window.grab().save(str(self._folder / "window.png"))
        print(summary_line(open_project(self._folder / "tree.cart")[0]))
        prediction = workspace.findChild(QLabel, "prediction")
        print(prediction.text() if prediction else "")
        # Not translated: the checks of the installers read this line.
        print(f"Compiled earlier: {'no' if has_compiled() else 'yes'}")
        is_traced = workspace.state.trace is not None and prediction is not None
        if not is_traced or self._window.windowIcon().pixmap(16).isNull():
            self._fail(_("The click in the plot traced nothing, or the icon is missing."))
        else:
            QApplication.exit(0)

    def _fail(self, reason: str) -> None:
        print(reason, file=sys.stderr)
        QApplication.exit(1)
