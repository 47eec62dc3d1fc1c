"""One dialog for every picture, with a live preview."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from cartstudio.diagram.shapes import Picture
from cartstudio.export.options import RESOLUTIONS, WIDTHS, ExportOptions, PageSize, Subject
from cartstudio.export.pictures.paper import page_image
from cartstudio.export.pictures.writing import pages_of, pictures_of, settled
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.preferences import preferences
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, button, icon_button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, resize_to_fit, row, stack
from cartstudio.ui.widgets.preview import Preview
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.finding import headline
from cartstudio.wording.methods import journal_text
from cartstudio.wording.nodes import tree_title

_ANOTHER = "another"
_PREVIEW_PIXELS = 1600
_MOST_LEAVES_WHOLE = 60  # Of a larger tree, an export starts with what is unfolded.


def formats_of(subject: Subject) -> dict[str, str]:
    """Return the suffix of each format, by what users call it. The usual one comes first."""
    slides = {"PowerPoint": ".pptx"}  # Not translated: it is a product's name.
    pdf = {_("PDF"): ".pdf"}
    pictures = {_("PNG image"): ".png", **pdf, _("SVG drawing"): ".svg"}
    return {
        "deck": slides | pdf,
        "report": pdf | {_("Web page"): ".html"},
        "figure": pictures,
    }.get(subject, pictures | slides)


def usual_options(
    project: Project, view: View, subject: Subject, fails_on: str = ""
) -> ExportOptions:
    """Give what one click saves, and what the dialog starts with."""
    template = Path(str(preferences().value("template", "")))
    is_huge = project.tree.leaf_count > _MOST_LEAVES_WHOLE
    return ExportOptions(
        subject,
        "unfolded" if is_huge else "whole",
        # The record may be a real person's, so a deck or a report shows it only if asked to.
        with_path=view.is_traced and subject in ("tree", "plot"),
        template=template if template.is_file() else None,
        fails_on=fails_on,
    )


def _subjects() -> list[tuple[str, Subject]]:
    return [
        (_("Slides"), "deck"),
        (_("The tree"), "tree"),
        (_("The plot"), "plot"),
        (_("A report"), "report"),
        (_("A figure for a journal"), "figure"),
    ]


def _page_sizes() -> list[tuple[str, PageSize]]:
    return [
        (_("Natural size"), "natural"),
        (_("16:9 slide"), "slide"),
        (_("A4"), "a4"),
        (pgettext("a size of paper", "Letter"), "letter"),
    ]


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, project: Project, view: View, subject: Subject, fails_on: str
    ) -> None:
        super().__init__(parent, pgettext("a verb, as a title", "Share"))
        usual = usual_options(project, view, subject)
        self._project = project
        self._view = view
        self._fails_on = fails_on
        self._runner.failed.connect(self._clear_preview)
        self.page_count = 0
        self._at = 0
        self._pictures: list[Picture] | None = None
        self._own_title: str | None = None
        self.subject = Choice(_("What to share"), _subjects(), least=22)
        self.subject.choose(subject)
        self.kind = Choice(_("Format"))
        self.page = Choice(_("Page"))
        branch = [(_("The selected branch"), "branch")] if view.selected or view.top else []
        self.scope = Choice(
            _("Part of the tree"),
            [(_("The whole tree"), "whole"), (_("What is unfolded"), "unfolded"), *branch],
        )
        self.scope.choose(usual.scope)
        self.appendix = QCheckBox(_("Add an appendix, with branches and method"))
        self.grey = QCheckBox(_("Greyscale"))
        self.path = QCheckBox(_("Show the traced record"))
        self.path.setChecked(usual.with_path)
        self.path.setEnabled(view.is_traced)
        self.title = named(QLineEdit(placeholderText=_("No title")), _("Title"))
        self.template = Choice(_("Template"))
        self._template = usual.template
        self._offer_templates()
        self.millimetres = named(QSpinBox(suffix=_(" mm")), _("Width"))
        self.millimetres.setRange(*WIDTHS)
        self.millimetres.setValue(round(ExportOptions.width))
        self.dpi = Choice(
            _("Resolution"), [(_("{dots} dpi", dots=dpi), dpi) for dpi in RESOLUTIONS]
        )
        self.methods = named(QPlainTextEdit(journal_text(project), readOnly=True), _("Methods"))
        self.methods.setMaximumWidth(300)
        copy = _("Copy the methods paragraph")
        if project.assessment.flagging:
            copy = _("Copy the rule, tables and methods")
        self._copy_methods = button(copy, self._put_methods)
        self._form = form(
            {
                _("What"): self.subject,
                _("Format"): self.kind,
                _("Title"): self.title,
                _("Part"): self.scope,
                _("Template"): self.template,
                _("Page"): self.page,
                _("Width"): self.millimetres,
                _("Resolution"): self.dpi,
            }
        )
        self.preview = named(Preview(), _("Preview"))
        self.preview.setMinimumSize(420, 260)
        self.number = label(role="muted")
        self.back = icon_button("caret-left", _("Previous page"), partial(self._turn, -1))
        self.on = icon_button("caret-right", _("Next page"), partial(self._turn, 1))
        pager = row(STRETCH, self.back, self.number, self.on, STRETCH)
        shown = stack(Grow(self.preview), pager)
        choices = self._form, self.appendix, self.grey, self.path, self.methods, self._copy_methods
        layout = row(stack(*choices, STRETCH, gap=10), Grow(shown), gap=18)
        self.hold(layout, {"print": _("Print…"), "copy": _("Copy"), "save": _("Save…")})
        resize_to_fit(self, 1040, 600)
        self.subject.activated.connect(self._offer_formats)
        self.kind.activated.connect(self._offer_pages)
        self.title.textEdited.connect(self._retitle)
        self.template.activated.connect(self._choose_template)
        for signal in (
            self.millimetres.valueChanged,
            self.scope.activated,
            self.page.activated,
            self.appendix.clicked,
            self.grey.clicked,
            self.path.clicked,
        ):
            signal.connect(self._start_afresh)
        self._offer_formats()

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(
            self.subject.chosen,
            self.scope.chosen,
            self.page.chosen,
            self.grey.isChecked(),
            self.path.isChecked(),
            self._own_title,
            self._template if self.kind.chosen == ".pptx" else None,
            self.millimetres.value(),
            self.dpi.chosen,
            appendix=self.appendix.isChecked(),
            fails_on=self._fails_on,
        )

    @property
    def format(self) -> dict[str, str]:
        return {self.kind.currentText(): self.kind.chosen}

    def _offer_formats(self) -> None:
        subject = self.subject.chosen
        self.kind.offer(formats_of(subject).items())
        self._form.setRowVisible(self.scope, subject != "plot")
        self._form.setRowVisible(self.millimetres, subject == "figure")
        self.appendix.setVisible(subject == "deck")
        self.path.setVisible(subject != "figure")
        self.methods.setVisible(subject == "figure")
        self._copy_methods.setVisible(subject == "figure")
        self.buttons["print"].setVisible(subject != "figure")  # A printer would not keep its width.
        self.buttons["copy"].setVisible(subject not in ("deck", "report"))
        if self._own_title is None:
            has_answer = subject in ("deck", "report")
            usual = headline(self._project) if has_answer else tree_title(self._project.tree)
            self.title.setText("" if subject == "figure" else usual)
            self.title.setCursorPosition(0)
        self._offer_pages()

    def _offer_pages(self) -> None:
        subject = self.subject.chosen
        suffix = self.kind.chosen
        self.page.offer(
            (name, size)
            for name, size in _page_sizes()
            if settled(ExportOptions(subject, page=size), suffix).page == size
        )
        self.page.choose(settled(ExportOptions(subject), suffix).page)
        self._form.setRowVisible(self.page, self.page.count() > 1 and not self.options.template)
        self._form.setRowVisible(self.template, suffix == ".pptx")
        self._form.setRowVisible(self.dpi, subject == "figure" and suffix == ".png")
        self._start_afresh()

    def _offer_templates(self) -> None:
        own = [(self._template.name, self._template)] if self._template else []
        self.template.offer([(_("Plain"), None), *own, (_("Your own…"), _ANOTHER)])
        self.template.choose(self._template)

    def _choose_template(self) -> None:
        chosen = self.template.chosen
        if chosen == _ANOTHER:
            chosen = prompts.template_to_open(self) or self._template
        self._template = chosen
        self._offer_templates()
        self._offer_pages()

    def accept(self) -> None:
        preferences().setValue("template", str(self._template or ""))
        super().accept()

    def _retitle(self, text: str) -> None:
        self._own_title = text.strip()
        self._start_afresh()

    def _put_methods(self) -> None:
        QGuiApplication.clipboard().setText(self.methods.toPlainText())
        self.methods.selectAll()

    def _start_afresh(self) -> None:
        self._pictures = None
        self._at = 0
        self._draw()

    def _turn(self, by: int) -> None:
        self._at = min(max(self._at + by, 0), max(self.page_count - 1, 0))
        self._draw()

    def _draw(self) -> None:
        project = self._project
        view = self._view
        options = self.options
        at = self._at
        known = self._pictures
        self.number.setText(_("Drawing…"))

        def work(job: Job) -> tuple[list[Picture], int, QImage]:
            pictures = known or pictures_of(project, view, options, job)
            pages = pages_of(project, pictures, options, job)
            # A page may be turned before new options have given their own count of pages.
            page = pages[min(at, len(pages) - 1)]
            return pictures, len(pages), page_image(page, pictures[0], _PREVIEW_PIXELS)

        self._runner.start(work, self._show)

    def _show(self, drawn: tuple[list[Picture], int, QImage]) -> None:
        self._pictures, self.page_count, image = drawn
        self._at = min(self._at, self.page_count - 1)
        self.number.setText(
            _("Page {number} of {count}", number=self._at + 1, count=self.page_count)
        )
        self.back.setEnabled(self._at > 0)
        self.on.setEnabled(self._at + 1 < self.page_count)
        self.complain()
        self.preview.show_page(image)

    def _clear_preview(self) -> None:
        self.page_count = 0
        self.number.clear()
        self.preview.show_page(QImage())
