"""The Accuracy tab's chart, where a size or a cut-off is chosen, and its larger window."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSizePolicy, QWidget

from cartstudio.export.pictures.charts import chart_formats, chart_picture, write_chart
from cartstudio.export.pictures.writing import image_for
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.ui.commands.export_commands import suggested_name
from cartstudio.ui.commands.output import Output
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.tabs.review_chart import ReviewChart
from cartstudio.ui.widgets.controls import Choice, Line, button, label
from cartstudio.ui.widgets.layouts import Grow, framed, resize_to_fit, row, stack
from cartstudio.wording.charts import Chart
from cartstudio.wording.steps import filter_text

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
        self._enlarged: ReviewChart | None = None
        self.kind = Choice("Chart")
        self.caption = label(role="small", wraps=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.enlarge = button("Enlarge or export…", self._enlarge, "link")
        self.view = ReviewChart("Accuracy chart", document)
        self.view.told.connect(self._tell)
        side = framed(stack(self.kind, Grow(self.caption), self.enlarge, gap=4))
        side.setFixedWidth(148)
        self.setLayout(row(Grow(self.view), side, gap=6))

    def follow(self, project: Project) -> None:
        self.kind.offer(_OF_NUMBERS if project.tree.schema.target.is_number else _OF_CLASSES)

    def show_chart(self, review: Review | None, chart: Chart | None) -> None:
        for view in filter(None, [self.view, self._enlarged]):
            view.show_review(review, chart)
        self.enlarge.setEnabled(chart is not None)

    def _tell(self, text: str) -> None:
        self.caption.setText(self.view.with_hint(text))

    def _enlarge(self) -> None:
        assert self.view.chart is not None
        dialog = ChartDialog(self, self.view.chart.title, self._document)
        dialog.view.show_review(self.view.review, self.view.chart)
        self._enlarged = dialog.view
        is_accepted = dialog.ask()
        self._enlarged = None
        chart = self.view.chart
        project = self._document.project
        if not is_accepted or chart is None:
            return
        if kept := filter_text(project.source.stated_filter):
            chart = replace(chart, caption=f"For {kept}. {chart.caption}")
        if dialog.action == "copy":
            put = QGuiApplication.clipboard().setImage
            self._output.write("Copied the chart", lambda _: image_for(chart_picture(chart)), put)
            return
        name = f"{suggested_name(project)} {chart.title}"
        if path := prompts.file_to_write(self, "Export the chart", name, chart_formats()):
            work = partial(write_chart, chart, path, project.source.inputs)
            self._output.write(f"Saved {path.name}", work)


class ChartDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, document: Document) -> None:
        super().__init__(parent, title)
        self._rows = filter_text(document.project.source.stated_filter)
        self.readout = Line()
        self.view = ReviewChart(title, document)
        self.view.told.connect(self._tell)
        self.hold(stack(Grow(self.view), self.readout), {"copy": "Copy", "save": "Save…"}, "Close")
        resize_to_fit(self, 720, 660)

    def _tell(self, text: str) -> None:
        rows = f"For {self._rows}. " if self._rows else ""
        self.readout.setText(rows + self.view.with_hint(text))
