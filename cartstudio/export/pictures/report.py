"""The report: the answer, tree, charts and plot, and then segments, accuracy, data and method."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

from cartstudio.diagram.shapes import Picture
from cartstudio.diagram.text import FAMILY, one_line
from cartstudio.diagram.theme import LIGHT
from cartstudio.export.pictures.flowing import flowed
from cartstudio.export.pictures.paper import Page
from cartstudio.export.pictures.svg import svg_text
from cartstudio.progress import Progress
from cartstudio.project.screening import Screening
from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.figures import confusion_table
from cartstudio.wording.language import in_use
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.names import column_name
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.report import accuracy_lines, confusion_notes, data_lines, data_notes
from cartstudio.wording.screening import rule_sentence, screening_tables
from cartstudio.wording.segments import (
    ranking_note,
    segment_cells,
    segment_headings,
)
from cartstudio.wording.settings import describe

_MOST_RULES = 2000
_MOST_CLASSES_ACROSS = 10
_MOST_BARS = 8
_BRIEF = 16  # A cell with fewer characters than this never wraps.
_MOST_UNFOLDED = 7  # A table of more columns has its long headings on two lines.
_MOST_LINES_KEPT_WHOLE = 20
_LONGEST_BAR = 80  # This is counted in spaces.
# Not translated: this is CSS.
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
# Not translated: this is CSS.
_BROWSER_STYLE = f"""
body {{ font: 14px/1.5 {FAMILY}, Helvetica, Arial, sans-serif; color: {LIGHT.ink};
       max-width: 1124px; margin: 32px auto; padding: 0 16px }}
figure {{ margin: 16px 0; overflow-x: auto; border: 1px solid {LIGHT.line}; break-inside: avoid }}
svg {{ display: block; max-width: 100%; min-width: 760px; height: auto }}
.bar {{ border-radius: 3px; print-color-adjust: exact }}
h2, p:has(+ table) {{ break-after: avoid }}
tr, table.short {{ break-inside: avoid }}
@media print {{
  body {{ margin: 0; padding: 0; font-size: 12px }}
  svg {{ min-width: 0 }}
  table:has(th:nth-child({_MOST_UNFOLDED + 1})) {{ font-size: 10px }}
}}
"""


@dataclass(frozen=True)
class Report:
    title: str
    pictures: Sequence[Picture]  # The first is the answer.
    text: str  # This is HTML that both a browser and Qt can lay out.

    @classmethod
    def of(
        cls, project: Project, pictures: Sequence[Picture], title: str | None, progress: Progress
    ) -> "Report":
        progress.report(_("Writing the report"))
        parts = [
            *_screening(project),
            _segments(project, progress),
            *_accuracy(project),
            *_importance(project),
            *_data(project),
            _tag("h2", _("Method")),
            _tag("p", methods_paragraph(project)),
            _tag("h2", _("Settings")),
            _table(None, describe(project.settings, words_for(project.tree)), text_columns=2),
        ]
        return cls(title or tree_title(project.tree), pictures, "\n".join(parts))

    def html(self) -> str:
        figures = "\n".join(f"<figure>{svg_text(picture)}</figure>" for picture in self.pictures)
        return (
            f'<!DOCTYPE html>\n<html lang="{in_use().grammar.language}"><head><meta '
            f'charset="utf-8">{_tag("title", self.title)}'
            f"<style>{_BROWSER_STYLE}{_STYLE}</style></head><body>\n{_tag('h1', self.title)}\n"
            f"{figures}\n{self.text}\n</body></html>\n"
        )

    def pages(self, progress: Progress) -> list[Page]:
        return [*self.pictures, *flowed(self.text, _STYLE, self.pictures[0], progress)]


def _screening(project: Project) -> list[str]:
    if not Screening.suits(project):
        return []
    screening = Screening.of(project)
    parts = [_tag("h2", _("The cut-off as a rule")), _tag("p", rule_sentence(screening.flagging))]
    for caption, (headings, *lines) in screening_tables(screening):
        parts += [_tag("p", caption), _table(headings, lines)]
    return parts


def _data(project: Project) -> list[str]:
    parts = [_tag("h2", _("Data")), *(_tag("p", line) for line in data_lines(project))]
    if notes := data_notes(project):
        parts.append(f"<ul>{''.join(_tag('li', note) for note in notes)}</ul>")
    elif project.has_rows:
        parts.append(_tag("p", _("Nothing was guessed, merged or left out.")))
    return parts


def _accuracy(project: Project) -> list[str]:
    parts = [_tag("h2", _("Accuracy")), *(_tag("p", line) for line in accuracy_lines(project))]
    if (outcomes := project.assessment.outcomes()) is None:
        return parts
    classes = project.tree.schema.target.classes
    headings, *lines = confusion_table(outcomes, classes)
    parts += [_tag("p", note) for note in confusion_notes(project)]
    if len(classes) <= _MOST_CLASSES_ACROSS:
        return [*parts, _table(headings, lines)]
    brief = [
        (line[0], line[-1], right) for line, right in zip(lines[:-1], lines[-1][1:], strict=False)
    ]
    return [*parts, _table((_("Class"), _("Found"), _("Calls right")), brief)]


def _importance(project: Project) -> list[str]:
    tree = project.tree
    shares = [
        (column_name(tree, name), share) for name, share in tree.important_columns()[:_MOST_BARS]
    ]
    lines = "".join(
        f"<tr>{_tag('td', name)}<td>{_bar(share / shares[0][1])} {percent(share)}</td></tr>"
        for name, share in shares
    )
    return [
        _tag("h2", _("Important columns")),
        f'<table class="short">{lines}</table>'
        if lines
        else _tag("p", _("None: the tree has no split.")),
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
        answer = [words_for(project.tree).label(leaf)] if adds_answer else []
        lines.append([*segment_cells(segments, at, most_values=40), *answer])
    more = _(
        "These are the first {count}; the rules as text or a workbook list them all.",
        count=_MOST_RULES,
    )
    return (
        _tag("h2", _("Segments") if segments.is_ranked else _("Rules"))
        + _table([*segment_headings(segments), *([_("Predicts")] if adds_answer else [])], lines, 2)
        + (_tag("p", more) if len(segments) > _MOST_RULES else "")
        + (_tag("p", note) if (note := ranking_note(segments)) else "")
    )


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(one_line(text), quote=False)}</{name}>"


def _folded_heading(text: str, attributes: str) -> str:
    """Qt would narrow a column of prose to a word or two before it wrapped a heading."""
    text = escape(one_line(text), quote=False)
    if len(text) >= _BRIEF:
        text = " <br>".join(text.rsplit(" ", 1))
    return f"<th{attributes}>{text}</th>"


def _table(
    headings: Sequence[str] | None, lines: Iterable[Sequence[str]], text_columns: int = 1
) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        looks = (
            f' align="{"left" if at < text_columns else "right"}"'
            + ' class="brief"' * (len(cell) < _BRIEF)
            for at, cell in enumerate(cells)
        )
        write = (
            _folded_heading if tag == "th" and len(cells) > _MOST_UNFOLDED else partial(_tag, tag)
        )
        return f"<tr>{''.join(map(write, cells, looks))}</tr>\n"

    head = f"<thead>{line('th', headings)}</thead>" if headings else ""
    body = [line("td", cells) for cells in lines]
    look = ' class="short"' * (len(body) <= _MOST_LINES_KEPT_WHOLE)
    return f"<table{look}>{head}{''.join(body)}</table>"
