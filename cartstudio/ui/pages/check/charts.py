"""One large chart of the unseen rows, which can be copied or saved."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cartstudio.export.pictures.charts import chart_formats, chart_picture, write_chart
from cartstudio.export.pictures.writing import image_for
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.ui.commands.export_commands import suggested_name
from cartstudio.ui.commands.output import Output
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.pages.review_chart import ReviewChart
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import Choice, Sentences, button
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart
from cartstudio.wording.deck import filter_note
from cartstudio.wording.figures import opening_chart
from cartstudio.wording.outcomes import words_for


class ChartPane(QWidget):
    def __init__(self, document: Document, output: Output) -> None:
        super().__init__()
        self._document = document
        self._output = output
        self.kind = Choice(_("Chart"), least=18)
        self._picked: str | None = None  # The user's choice outlasts the tree.
        self.kind.activated.connect(self._pick)
        self.caption = Sentences("muted")
        self.caption.setFixedHeight(36)
        self._ways_out = (
            button(_("Copy the chart"), self._copy, "link"),
            button(_("Save the chart…"), self._save, "link"),
        )
        self.view = ReviewChart(_("Chart of the unseen rows"), document)
        self.view.told.connect(self._tell)
        top = row(self.kind, STRETCH, *self._ways_out)
        self.setLayout(stack(top, self.caption, Grow(self.view), gap=8))
        self.show_chart(None, None)

    def follow(self, project: Project) -> None:
        kinds = words_for(project.tree).chart_kinds()
        self.kind.offer((name, kind) for kind, name in kinds.items())
        self.kind.choose(self._picked if self._picked in kinds else opening_chart(project))

    def show_chart(self, review: Review | None, chart: Chart | None) -> None:
        self.view.show_review(review, chart)
        if review is None:  # It is still being worked out.
            self.caption.say([])
        for link in self._ways_out:
            link.setEnabled(chart is not None)

    def _pick(self) -> None:
        self._picked = self.kind.chosen

    def _tell(self, text: str) -> None:
        self.caption.say([text, self.view.hint])

    def _for_others(self) -> Chart:
        """Return the chart with a caption that says which rows it is of."""
        chart = self.view.chart
        assert chart is not None
        parts = filter_note(self._document.project), chart.caption
        return replace(chart, caption=" ".join(filter(None, parts)))

    def _copy(self) -> None:
        chart = self._for_others()
        put = QGuiApplication.clipboard().setImage
        self._output.write(_("Copied the chart"), lambda job: image_for(chart_picture(chart)), put)

    def _save(self) -> None:
        chart = self._for_others()
        project = self._document.project
        name = f"{suggested_name(project)} {chart.title}"
        if path := prompts.file_to_write(self, _("Save the chart"), name, chart_formats()):
            work = partial(write_chart, chart, path, project.source.inputs)
            self._output.write(_("Saved {file}", file=path.name), work)
