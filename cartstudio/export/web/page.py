"""The tree as one web page: the finding, the tree, a form to try it on, and the segments.

All but the form is plain HTML, since a phone's preview of an attachment may run no script.
"""

import json

import numpy as np

from cartstudio.diagram.chart import ChartDiagram
from cartstudio.diagram.looks import look_of
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.theme import GREY, LIGHT
from cartstudio.errors import CartStudioError
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.svg import svg_text
from cartstudio.export.pictures.writing import ensure_qt
from cartstudio.export.web.form import field_markup, fields_of
from cartstudio.export.web.markup import Markup, document, shipped, tag
from cartstudio.export.web.rule import rule_data
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.fans import branches_of, is_joint
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart
from cartstudio.wording.deck import segments_footnote
from cartstudio.wording.finding import headline, score_line
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.new_rows import withheld_filter_note
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.records import record_answer, record_facts, segment_sentence
from cartstudio.wording.segment_findings import segments_headline
from cartstudio.wording.segments import segment_chips, segment_figures, segment_headings

_MOST_BOXES = 20_000
_MOST_LEVELS = 200  # Browsers nest at most 512 elements, and each level takes two.
_MOST_OPEN = 24  # A tree with more leaves starts with its lower levels folded.
_MOST_VALUES = 3  # A box only counts any further values, and lists them in its tooltip.
_MOST_SEGMENT_VALUES = 12
_CHART_SIZE = 640, 340
_COLUMNS = 6  # The running shares that follow are of training rows, and would rival the headline.


def page_html(project: Project, view: View, options: ExportOptions, progress: Progress) -> str:
    tree = project.tree
    if tree.size > _MOST_BOXES or tree.depth.max() > _MOST_LEVELS:
        raise CartStudioError(_("This tree is too large for a web page; choose a smaller tree."))
    progress.report(_("Writing the web page"))
    ranked = project.ranked()  # A table ranks by one of two classes, even if the tree names both.
    title = options.title or headline(project)
    places = {"tree": _("The tree"), "try": _("Try it"), "segments": _("The segments")}
    links = (tag("a", text, href=f"#{place}") for place, text in places.items())
    body = [
        tag("header", tag("h1", title), tag("p.muted", score_line(project)), tag("nav", *links)),
        tag(
            "main",
            _tree_section(project, ranked, _look(project, view, options), progress),
            _form_section(project),
            _segments_section(ranked, _look(ranked, view, options), progress),
        ),
        tag(
            "footer.muted",
            _("Made with CART Studio. This page holds no rows, and sends nothing that you type."),
        ),
    ]
    # With no "<" left in it, the data cannot end its script or open a comment.
    rule = json.dumps(rule_data(project, progress), separators=(",", ":")).replace("<", "\\u003c")
    scripts = [
        f"const RULE = {rule};\n{shipped('rule.js')}",  # Not translated: this is JavaScript.
        shipped("tree.js") + shipped("form.js"),
    ]
    return document(title, body, "page.css", scripts)


def _look(project: Project, view: View, options: ExportOptions) -> Look:
    theme = GREY if options.greyscale else LIGHT
    return look_of(project.tree, theme, view.colours, project.looking_for)


def _fills(tree: Tree, look: Look) -> list[str]:
    """Return each node's colour, as the window has it."""
    return [look.tints[at] for at in look.tint_numbers(tree, np.arange(tree.size)).tolist()]


def _tree_section(project: Project, ranked: Project, look: Look, progress: Progress) -> Markup:
    tree = project.tree
    fills = _fills(tree, look)
    # Opening a level adds a tip for each of its boxes, less one for each split above them.
    splits = np.bincount(tree.depth[~tree.is_leaf], minlength=tree.depth.max() + 1)
    tips = np.cumsum(np.bincount(tree.depth)) - np.cumsum(splits) + splits
    open_levels = max(int((tips <= _MOST_OPEN).sum()) - 1, 1)
    items: dict[int, Markup] = {}
    for node in reversed(range(tree.size)):
        progress.check()
        if not is_joint(tree, node):
            below = [items.pop(child) for child in branches_of(tree, node)]
            items[node] = tag(
                "li",
                _box(project, ranked, node, look, fills[node]),
                tag("ul", *below) if below else "",
                data_starts_folded=bool(below and tree.depth[node] >= open_levels),
            )
    tools = tag(
        "div.tools.scripted",
        tag("button", "−", id="smaller", aria_label=_("Zoom out")),
        tag("button", "+", id="larger", aria_label=_("Zoom in")),
        tag("button", _("Fit"), id="fit"),
        tag("button", _("Unfold all"), id="unfold"),
    )
    drawing = tag(
        "div", tag("svg", id="links", aria_hidden="true"), tag("ul", items[0]), id="boxes"
    )
    return tag(
        "section",
        tag("div.heading", tag("h2", tree_title(tree)), tools),
        tag("p.muted", words_for(tree).bars_note(None)) if tree.node_value.mix(0) else "",
        tag("div", tag("div", drawing, id="canvas"), id="frame"),
        tag("p.muted.scripted", _("Press a box to fold or unfold its branches."))
        if tree.size > 1
        else "",
        id="tree",
    )


def _box(project: Project, ranked: Project, node: int, look: Look, fill: str) -> Markup:
    """A leaf's box carries the words that the form shows when a record arrives there."""
    tree = project.tree
    rows = row_words(project)
    count = int(tree.rows[node])
    question: list[str] = [tag("b", rows.all)]
    whole = None
    if node:
        column = tree.schema.columns[tree.column_at[tree.parent[node]]]
        name = column_name(tree, column.name)
        question = [tag("span", name), " ", tag("b", branch_label(tree, node, _MOST_VALUES))]
        whole = _("{column}: {branch}", column=name, branch=branch_label(tree, node))
    figure = words_for(tree).in_brief(node, project.looking_for) if count else ""
    lines = [
        tag("span.question", *question),
        tag("span.figures", tag("span.figure", figure), " ", tag("span.rows", rows.counted(count))),
        *_mix_bar(tree, node, look),
    ]
    if count and (detail := words_for(tree).box_detail(node)):
        lines.append(tag("span.rows", detail))
    shared = {
        "id": f"node{node}",
        "title": whole,
        "style": f"background:{fill}",
        "data_share": f"{count / tree.rows[0]:.3f}",
    }
    if not tree.is_leaf[node]:
        return tag("button.box", *lines, aria_expanded="true", **shared)
    facts = [*record_facts(project, node, None), segment_sentence(ranked, node)]
    answer = record_answer(project, node, None)
    return tag("div.box.leaf", *lines, data_answer=answer, data_facts=" ".join(facts), **shared)


def _form_section(project: Project) -> Markup:
    result = tag(
        "div",
        tag("p", id="answer", data_waiting=_("Fill in the marked field to follow the tree.")),
        tag("p.muted", id="facts"),
        tag("ul", id="notes"),
        role="status",
    )
    fields = tag("form", *map(field_markup, fields_of(project)), id="record", autocomplete="off")
    actions = tag(
        "div.tools",
        tag("button", _("I do not know"), id="skip"),
        tag("button", _("Clear"), id="clear"),
    )
    warning = withheld_filter_note(project)
    return tag(
        "section",
        tag("h2", _("Try it")),
        tag("noscript", _("To fill in the form, open this file in a web browser.")),
        tag("div.scripted", fields, actions, result, tag("ol", id="steps")),
        tag("p.muted", warning) if warning else "",
        id="try",
    )


def _segments_section(project: Project, look: Look, progress: Progress) -> Markup:
    fills = _fills(project.tree, look)
    segments = project.segments
    flagging = project.assessment.flagging
    headings = segment_headings(segments)[:_COLUMNS]
    lines = []
    for at, leaf in enumerate(segments.leaves.tolist()):
        progress.check()
        rank, _who, rows, measure, *others = segment_figures(segments, at)[:_COLUMNS]
        who = _who_is_in(segments, at, look, is_flagged=bool(flagging and at < flagging.count))
        figures = [rows, tag("b.tinted", measure, style=f"background:{fills[leaf]}"), *others]
        cells = (
            tag("td", figure, data_heading=heading)
            for figure, heading in zip(figures, headings[2:], strict=True)
        )
        lines.append(tag("tr", tag("td.rank", rank), who, *cells, id=f"segment{leaf}"))
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    return tag(
        "section",
        tag("h2", segments_headline(project) if len(segments) > 1 else _("The segments")),
        tag("table", tag("thead", head), tag("tbody", *lines)),
        tag("p.muted", segments_footnote(project)),
        *(_figure(chart, look) for chart in words_for(project.tree).segment_charts(project)),
        id="segments",
    )


def _figure(chart: Chart, look: Look) -> Markup:
    ensure_qt()  # The chart's labels are measured.
    drawn = svg_text(ChartDiagram(chart, look.theme, *_CHART_SIZE).picture())
    return tag(
        "figure",
        tag("h2", chart.title),
        tag("div", Markup(drawn), role="img", aria_label=chart.headline),
        tag("figcaption.muted", chart.caption),
    )


def _who_is_in(segments: Segments, at: int, look: Look, is_flagged: bool) -> Markup:
    chips = [
        tag("span.chip", name, " ", tag("b", values))
        for name, values in segment_chips(segments, at, _MOST_SEGMENT_VALUES)
    ]
    name = segments.names.get(at)
    flag = tag("span.chip.flag", _("Flagged")) if is_flagged else ""
    mix = _mix(segments.tree, int(segments.leaves[at]), look)
    return tag("td.who", tag("b.named", name) if name else "", flag, *chips, *mix)


def _mix(tree: Tree, leaf: int, look: Look) -> list[Markup]:
    """Draw a bar of all the classes and say the same in words, if the outcome shows its mix."""
    bar = _mix_bar(tree, leaf, look)
    return bar and [*bar, tag("small.muted", words_for(tree).mix(leaf))]


def _mix_bar(tree: Tree, node: int, look: Look) -> list[Markup]:
    shares = tree.node_value.mix(node) if tree.rows[node] else []
    parts = [
        tag("span", style=f"width:{100 * share:.1f}%;background:{colour}")
        for share, colour in zip(shares, look.colours, strict=False)
    ]
    return [tag("span.mix", *parts, title=words_for(tree).mix(node))] if parts else []
