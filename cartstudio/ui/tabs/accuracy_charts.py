"""The Accuracy tab's chart, where a size or a cut-off is chosen, and its larger window."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSizePolicy, QWidget

from cartstudio.export.pictures.charts import CHART_FORMATS, chart_picture, write_chart
from cartstudio.export.pictures.writing import image_for
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.charts import Chart
from cartstudio.ui.commands.export_commands import suggested_name
from cartstudio.ui.commands.output import Output
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.widgets.chart_view import ChartView
from cartstudio.ui.widgets.controls import Choice, Line, button, label
from cartstudio.ui.widgets.layouts import Grow, framed, resize_to_fit, row, stack

_SIZES = ("Mistakes by size", "sizes")
_OF_CLASSES = [
    _SIZES,
    ("ROC curve", "roc"),
    ("Gains", "gains"),
    ("Lift", "lift"),
    ("Calibration", "calibration"),
]
_OF_NUMBERS = [("Predicted, actual", "actual"), _SIZES]


class ChartPane(QWidget):
    def __init__(self, document: Document, output: Output) -> None:
        super().__init__()
        self._document = document
        self._output = output
        self._review: Review | None = None
        self._chart: Chart | None = None
        self._drag: Drag | None = None
        self._hint = ""
        self.kind = Choice("Chart")
        self.caption = label(role="small", wraps=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.enlarge = button("Enlarge or export…", self._enlarge, "link")
        self.view = ChartView("Accuracy chart")
        self.view.told.connect(self._tell)
        self.view.chose.connect(self._choose)
        self.view.dragged.connect(self._move_cut_off)
        side = framed(stack(self.kind, Grow(self.caption), self.enlarge, gap=4))
        side.setFixedWidth(148)
        self.setLayout(row(Grow(self.view), side, gap=6))

    def follow(self, project: Project) -> None:
        self.kind.offer(_OF_NUMBERS if project.tree.schema.target.is_number else _OF_CLASSES)

    def show_chart(self, review: Review, chart: Chart | None) -> None:
        self._review = review
        self._chart = chart
        self._hint = ""
        if chart and self.kind.chosen == "sizes":
            self._hint = "Click a size."
        elif self._sets_cut_off:
            self._hint = "Drag the cut-off." if review.flagging else "Click to set a cut-off."
        shape = Qt.CursorShape.PointingHandCursor if self._hint else Qt.CursorShape.ArrowCursor
        self.view.setCursor(shape)
        self.view.show_chart(chart)
        self.enlarge.setEnabled(chart is not None)

    @property
    def _sets_cut_off(self) -> bool:
        if self._review is None or self._chart is None or self._chart.flagged is None:
            return False
        return self._review.wanted == self._document.project.segments.wanted

    def _tell(self, text: str) -> None:
        self.caption.setText(f"{text} {self._hint}".rstrip())

    def _choose(self, at: int) -> None:
        project = self._document.project
        is_current = self._review is not None and self._review.project.growth is project.growth
        if is_current and self._chart and self._chart.across.is_log:
            self._document.resize(at)
        else:
            self._drag = Drag(project)
            self._move_cut_off(at)

    def _move_cut_off(self, at: int) -> None:
        project = self._document.project
        if not self._sets_cut_off or project.gains is None:
            return
        assert self._chart is not None and self._chart.flagged is not None
        # A segment holds a little more or less of the unseen rows than of the training rows.
        unseen = np.add(*project.gains.at_cuts(project.segments))
        nearest = np.abs(unseen / unseen[-1] - self._chart.flagged[at]).argmin()
        share = np.append(0, project.segments.rows_so_far)[nearest]
        self._document.flag_share(float(share), self._drag)

    def _enlarge(self) -> None:
        chart = self._chart
        project = self._document.project
        assert chart is not None
        if project.filter_text:
            chart = replace(chart, caption=f"For {project.filter_text}. {chart.caption}")
        dialog = ChartDialog(self, chart)
        if not dialog.ask():
            return
        if dialog.action == "copy":
            put = QGuiApplication.clipboard().setImage
            self._output.write("Copied the chart", lambda _: image_for(chart_picture(chart)), put)
            return
        name = f"{suggested_name(project)} {chart.title}"
        if path := prompts.file_to_write(self, "Export the chart", name, CHART_FORMATS):
            work = partial(write_chart, chart, path, project.inputs)
            self._output.write(f"Saved {path.name}", work)


class ChartDialog(Dialog):
    def __init__(self, parent: QWidget, chart: Chart) -> None:
        super().__init__(parent, chart.title)
        self.readout = Line()
        self.view = ChartView(chart.title)
        self.view.told.connect(self.readout.setText)
        self.view.show_chart(chart)
        self.hold(stack(Grow(self.view), self.readout), {"copy": "Copy", "save": "Save…"}, "Close")
        resize_to_fit(self, 720, 660)
