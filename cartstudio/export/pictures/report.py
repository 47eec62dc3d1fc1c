"""The report: the finding, data, accuracy, columns, tree, charts, plot, segments and method."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

from PySide6.QtCore import QEventLoop, QRectF, QSizeF
from PySide6.QtGui import QAbstractTextDocumentLayout, QColor, QPainter, QPalette, QTextDocument

from cartstudio import words
from cartstudio.diagram.shapes import Picture
from cartstudio.diagram.text import FAMILY, font, one_line
from cartstudio.diagram.theme import LIGHT
from cartstudio.export.finding import finding
from cartstudio.export.methods import methods_paragraph
from cartstudio.export.pictures.paper import Page
from cartstudio.export.pictures.svg import svg_text
from cartstudio.export.rules import accuracy_of
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.wording.cut_off import cut_off_text
from cartstudio.wording.figures import confusion_table
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import (
    segment_cells,
    segment_headings,
)
from cartstudio.wording.settings import describe

_MOST_RULES = 2000
_MOST_COLUMNS = 40
_MOST_CLASSES_ACROSS = 10
_MOST_BARS = 8
_LONGEST_BAR = 80  # spaces
_MARGIN = 48.0
_STYLE = f"""
h1 {{ font-size: 24px; font-weight: 600 }}
h2 {{ font-size: 17px; font-weight: 600; margin-top: 22px; margin-bottom: 6px }}
p, li {{ margin-top: 3px; margin-bottom: 3px }}
table {{ border-collapse: collapse; margin-top: 6px; margin-bottom: 20px }}
td, th {{ padding: 3px 12px 3px 0; border-bottom: 1px solid {LIGHT.line} }}
th {{ color: {LIGHT.muted}; font-weight: 400 }}
.brief {{ white-space: nowrap }}
.bar {{ background-color: {LIGHT.accent} }}
"""
_BROWSER_STYLE = f"""
body {{ font: 14px/1.5 {FAMILY}, Helvetica, Arial, sans-serif; color: {LIGHT.ink};
       max-width: 1124px; margin: 32px auto; padding: 0 16px }}
figure {{ margin: 16px 0; overflow-x: auto; border: 1px solid {LIGHT.line}; break-inside: avoid }}
svg {{ display: block; max-width: 100%; min-width: 760px; height: auto }}
.bar {{ border-radius: 3px; print-color-adjust: exact }}
"""


@dataclass(frozen=True)
class Report:
    title: str
    opening: str  # HTML that both a browser and Qt can lay out
    pictures: Sequence[Picture]
    closing: str

    @classmethod
    def of(
        cls, project: Project, pictures: Sequence[Picture], title: str | None, progress: Progress
    ) -> "Report":
        found = finding(project)
        title = title or tree_title(project.tree)
        progress.report("Writing the report")
        opening = [
            _tag("h1", title),
            *([] if found in (title, tree_title(project.tree)) else [_tag("p", f"{found}.")]),
            *([_tag("p", cut_off_text(project))] if project.assessment.flagging else []),
            *_data(project),
            *_accuracy(project),
            *_importance(project),
        ]
        closing = [
            _segments(project, progress),
            _tag("h2", "Method"),
            _tag("p", methods_paragraph(project)),
            _tag("h2", "Settings"),
            _table(
                None,
                describe(project.settings, words_for(project.tree)),
                text_columns=2,
            ),
        ]
        return cls(title, "\n".join(opening), pictures, "\n".join(closing))

    def html(self) -> str:
        figures = "\n".join(f"<figure>{svg_text(picture)}</figure>" for picture in self.pictures)
        heading = _tag("h2", "The tree and its charts")
        return (
            '<!DOCTYPE html>\n<html lang="en"><head><meta '
            f'charset="utf-8">{_tag("title", self.title)}'
            f"<style>{_BROWSER_STYLE}{_STYLE}</style></head><body>\n{self.opening}\n"
            f"{heading}\n{figures}\n{self.closing}\n</body></html>\n"
        )

    def pages(self, progress: Progress) -> list[Page]:
        size = self.pictures[0]
        return [
            *_flowed(self.opening, size, progress),
            *self.pictures,
            *_flowed(self.closing, size, progress),
        ]


def _data(project: Project) -> list[str]:
    tree = project.tree
    growth = project.growth
    target = tree.schema.target
    if target.is_number:
        make_up = f"{target.name} averages {words_for(tree).answer(0)}"
    else:
        counts = zip(target.classes, tree.counts[0], strict=True)
        make_up = words.listing([f"{count:,} {name}" for name, count in counts], most=30)
    columns = [column.name for column in tree.schema.columns]
    parts = [
        _tag("h2", "Data"),
        _tag(
            "p",
            f"Grown on {words.count(int(tree.rows[0]), 'row')} of {project.source.name}: "
            f"{make_up}.",
        ),
        _tag("p", f"Columns it could use: {words.listing(columns, most=_MOST_COLUMNS)}."),
    ]
    notes = list(map(str, project.source.shareable_notices(project.tree)))
    notes += ["The tree was edited by hand."] if project.is_edited else []
    if notes:
        return [*parts, f"<ul>{''.join(_tag('li', str(note)) for note in notes)}</ul>"]
    return [*parts, _tag("p", "Nothing was guessed, merged or left out.")] if growth else parts


def _accuracy(project: Project) -> list[str]:
    parts = [_tag("h2", "Accuracy"), *(_tag("p", line) for line in accuracy_of(project))]
    if project.tree.schema.target.is_number or (outcomes := project.assessment.outcomes()) is None:
        return parts
    classes = project.tree.schema.target.classes
    headings, *lines = confusion_table(outcomes, classes)
    if project.assessment.flagging:
        parts.append(_tag("p", "The table below goes by the tree's answers, not by the cut-off."))
    if project.assessment.score_follows_priors:
        parts.append(_tag("p", "Below, “Calls right” goes by your class shares too."))
    elif project.assessment.score and project.assessment.score.is_weighted:
        parts.append(_tag("p", "Below, the percentages go by weight, and the counts are rows."))
    if len(classes) <= _MOST_CLASSES_ACROSS:
        return [*parts, _table(headings, lines)]
    brief = [
        (line[0], line[-1], right) for line, right in zip(lines[:-1], lines[-1][1:], strict=False)
    ]
    return [*parts, _table(("Class", "Found", "Calls right"), brief)]


def _importance(project: Project) -> list[str]:
    shares = project.tree.important_columns()[:_MOST_BARS]
    lines = "".join(
        f"<tr>{_tag('td', name)}<td>{_bar(share / shares[0][1])} {words.percent(share)}</td></tr>"
        for name, share in shares
    )
    return [
        _tag("h2", "Important columns"),
        f"<table>{lines}</table>" if lines else _tag("p", "None: the tree has no split."),
    ]


def _bar(share: float) -> str:
    """Tinted spaces, as Qt's rich text has no boxes of a set width."""
    return f'<span class="bar">{"&nbsp;" * max(round(share * _LONGEST_BAR), 1)}</span>'


def _segments(project: Project, progress: Progress) -> str:
    segments = project.segments
    adds_answer = segments.wanted is not None
    lines = []
    for at, leaf in enumerate(segments.leaves[:_MOST_RULES].tolist()):
        progress.check()
        answer = [project.tree.class_value.label(leaf)] if adds_answer else []
        lines.append([*segment_cells(segments, at, most_values=40), *answer])
    more = f"These are the first {_MOST_RULES:,}; the rules as text or a workbook list them all."
    return (
        _tag("h2", "Segments" if segments.is_ranked else "Rules")
        + _table([*segment_headings(segments), *["Predicts"] * adds_answer], lines, 2)
        + (_tag("p", more) if len(segments) > _MOST_RULES else "")
    )


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(one_line(text), quote=False)}</{name}>"


def _table(
    headings: Sequence[str] | None, lines: Iterable[Sequence[str]], text_columns: int = 1
) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        looks = (
            f' align="{"left" if at < text_columns else "right"}"'
            + ' class="brief"' * (len(cell) < 16)
            for at, cell in enumerate(cells)
        )
        return f"<tr>{''.join(map(partial(_tag, tag), cells, looks))}</tr>\n"

    head = f"<thead>{line('th', headings)}</thead>" if headings else ""
    return f"<table>{head}{''.join(line('td', cells) for cells in lines)}</table>"


def _flowed(html: str, size: Picture, progress: Progress) -> list[Page]:
    width, height = size.width - 2 * _MARGIN, size.height - 2 * _MARGIN
    QEventLoop()  # gives a worker's thread the event dispatcher that the layout's timers need
    document = QTextDocument()
    document.setDefaultFont(font(13))
    document.setDefaultStyleSheet(_STYLE)
    document.setPageSize(QSizeF(width, height))
    document.setHtml(html)
    progress.check()

    def paint_page(number: int, painter: QPainter) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip = QRectF(0, number * height, width, height)
        context.palette = QPalette(QColor(LIGHT.paper))  # whatever the window's theme is
        painter.save()
        painter.translate(_MARGIN, _MARGIN - number * height)
        painter.setClipRect(context.clip)
        document.documentLayout().draw(painter, context)
        painter.restore()

    return [partial(paint_page, number) for number in range(document.pageCount())]
