"""The tree or the plot on pages, with a title and a legend, and never in type under 9 points."""

from dataclasses import replace
from functools import cached_property

from cartstudio.diagram.legend import legend
from cartstudio.diagram.looks import look_of
from cartstudio.diagram.plot.layers import plot_picture
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.shapes import Group, Label, Picture
from cartstudio.diagram.text import SMALL
from cartstudio.diagram.theme import GREY, LIGHT
from cartstudio.diagram.tree.fitting import Fitter
from cartstudio.diagram.tree.folding import shown_nodes
from cartstudio.diagram.tree.layout import Style, TreeLayout
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures import lift_bars
from cartstudio.export.pictures.answer import answer_page
from cartstudio.export.pictures.figure import journal_figure
from cartstudio.export.pictures.page import PageFormat, TitledPage
from cartstudio.export.pictures.parts import Parts, too_large, way_to
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.answer import deck_reach
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.deck import appendix_title, filter_note, tree_slide_title
from cartstudio.wording.finding import headline
from cartstudio.wording.lists import listing
from cartstudio.wording.names import column_name, target_name
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.rules import condition_text
from cartstudio.wording.scores import summary_line
from cartstudio.wording.screening import figure_notes

MOST_NODES = 20_000
_MOST_NODES_WITH_BARS = 80
_LEAST_NATURAL_WIDTH = 620.0
_NATURAL_ROOM = (1200.0, 700.0)  # A picture of its own size is styled as if for this room.
_LARGEST_ZOOM = 1.8
_PLOT = (760.0, 560.0)


class Pages:
    def __init__(
        self,
        project: Project,
        view: View,
        options: ExportOptions,
        paper: PageFormat | None,
        progress: Progress,
    ) -> None:
        """Without `paper`, a page is as large as its picture."""
        self._project = project
        self._view = view
        self._options = options
        self._progress = progress
        self._tree = project.tree
        self.look = look_of(
            self._tree, GREY if options.greyscale else LIGHT, view.colours, project.looking_for
        )
        self._trace = (
            Trace.of(self._tree, view.record(project))
            if options.with_path and view.is_traced
            else None
        )
        self._paper = paper
        self._tells_finding = options.subject in ("deck", "report")
        self._flagging = (
            project.assessment.top_segments if self._tells_finding else project.assessment.flagging
        )

    def answer(self) -> TitledPage:
        assert self._paper
        # A user's template keeps its title where it has it.
        paper = self._paper if self._options.template else self._paper.with_tall_title()
        title = self._titled(headline(self._project))
        return answer_page(self._project, paper, self.look, title, self._options.fails_on)

    def plot(self) -> TitledPage:
        project = self._project
        view = self._view
        data = project.source.data
        title = self._plot_title()
        if self._options.subject == "deck":
            title = appendix_title(title)
        if not (axes := self._axes()):
            width, height = self._room((), "") if self._paper else _PLOT
            text = _("The tree asks about no column, so there are no regions to draw.")
            note = Label(width / 2, height / 2, text, SMALL, self.look.theme.muted)
            return self._page(Picture(width, height, [note]), title, (), "")
        # Dots are rows, and a slice may go through one, so they show only in the plot itself.
        has_dots = self._options.subject == "plot"
        record = (view if has_dots or self._trace else View()).record(project)
        leaves = project.assessment.leaf_of_row if data else None
        is_sliced = view.is_sliced and has_dots
        diagram = PlotDiagram.of(self._tree, axes, self.look, record, data, leaves, is_sliced)
        diagram = diagram if has_dots else diagram.without_rows()
        marked = (
            (record, self.look.colour_number(self._tree, self._trace.leaf)) if self._trace else None
        )
        captions = [filter_note(project), diagram.caption()]
        if outside := diagram.scatter.count_beyond_opening():
            captions.append(
                ngettext(
                    "Beyond the edges: {count} row.", "Beyond the edges: {count} rows.", outside
                )
            )
        caption = " ".join(filter(None, captions))
        rings = has_dots and view.marks_wrong_rows and data is not None
        notes = self.look.ring_notes() if rings else ()
        width, height = self._room(notes, caption) if self._paper else _PLOT
        return self._page(
            plot_picture(diagram, width, height, marked, rings),
            title,
            notes,
            caption,
            with_markers=has_dots,
        )

    def _plot_title(self) -> str:
        if not self._tells_finding:
            return self._titled(tree_title(self._tree))
        schema = self._tree.schema
        names = listing([column_name(schema, schema.columns[at].name) for at in self._axes()])
        if not names:
            return tree_title(self._tree)
        return _("{target} by {columns}", target=target_name(self._tree), columns=names)

    def _titled(self, usual: str) -> str:
        return usual if self._options.title is None else self._options.title

    def _axes(self) -> tuple[int, ...]:
        """A column that the tree does not use is drawn only in a plot of axes that were chosen."""
        plotted = self._view.plotted(self._project)
        used = self._tree.ranked_columns
        names = {self._tree.schema.columns[at].name for at in plotted}
        if names == set(self._view.axes or ()) and self._options.subject == "plot":
            return plotted
        kept = [at for at in plotted if at in used]
        return tuple(dict.fromkeys([*kept, *used]))[: len(plotted)]

    def figure(self) -> Picture:
        tree = self._tree
        nodes = self._nodes()
        scope = [note] if (note := filter_note(self._project)) else []
        if top := int(nodes[0]):
            scope.append(
                _("Where {condition}", condition=condition_text(tree, conditions_at(tree, top)))
            )
        sideways = self._view.sideways
        title = self._titled("")
        width = self._options.width
        notes = [*scope, *figure_notes(self._project)]
        return journal_figure(tree, nodes, self.look, sideways, title, width, notes, self._flagging)

    def _nodes(self) -> Ints:
        view = self._view
        tree = self._tree
        scope = self._options.scope
        top = {
            "whole": 0,
            "unfolded": view.top,
            "branch": view.top if view.selected is None else view.selected,
        }[scope]
        nodes = shown_nodes(tree, top, (view.folded or ()) if scope == "unfolded" else ())
        if len(nodes) > MOST_NODES:
            raise too_large(ngettext("{count} box", "{count} boxes", len(nodes)))
        return nodes

    def tree(self) -> list[TitledPage]:
        view = self._view
        tree = self._tree
        nodes = self._nodes()
        top = int(nodes[0])
        wording = Wording.of(self._project, with_ranks=self._flagging is not None)
        # The room allows for every note, though the style that is chosen may need fewer.
        notes = self._diagram(TreeLayout(wording, nodes, Style())).notes()
        foot = summary_line(self._project, deck_reach(self._project) if self._tells_finding else "")
        room = self._room(notes, foot) if self._paper else _NATURAL_ROOM
        fitter = Fitter(wording, room, 1.0, view.sideways)
        title = tree_slide_title(self._project) if self._tells_finding else tree_title(tree)
        if top:
            title = _(
                "{title} Where {condition}", title=tree_title(tree), condition=way_to(tree, top)
            )
        if not self._tells_finding:  # Otherwise the user's title is on the answer.
            title = self._titled(title)
        if self._tells_finding and (barred := self._with_room_for_lifts(fitter, nodes)):
            body = lift_bars.with_lift_bars(barred, self._project.segments)
            return [self._page(body, title, barred.notes(), foot, with_markers=False)]
        style = self._options.style
        layout = fitter.laid_out(nodes, style) if style else fitter.best(nodes)
        if style and self._paper and not fitter.fits(layout):
            layout = fitter.best(nodes)
        if self._paper is None or fitter.fits(layout):
            whole = self._diagram(layout)
            body = whole.picture(self._progress.check)
            has_marks = layout.style.is_classic and bool(self.look.names)
            return [self._page(body, title, whole.notes(), foot, with_markers=has_marks)]

        parts = Parts(layout, self._diagram, self._paper.content[2], self._progress)
        if self._options.subject == "deck" and not self._options.appendix:
            overview = self._diagram(parts.overview(fitter))
            return [
                self._page(overview.picture(), title, overview.notes(), foot, with_markers=False)
            ]

        pages = parts.bodies(fitter)
        notes = self._diagram(layout).notes()
        titles = [title] * len(pages)
        if self._tells_finding:
            count = len(pages) - 1
            titles[1:] = [self._branches_title(at + 1, count) for at in range(count)]
        return [
            self._page(
                body,
                titles[at - 1],
                notes,
                foot,
                _("Tree, {number} of {count}", number=at, count=len(pages)),
                may_enlarge=False,
                with_markers=False,
            )
            for at, body in enumerate(pages, start=1)
        ]

    def _branches_title(self, number: int, count: int) -> str:
        if self._options.subject == "deck":
            return appendix_title(_("The tree's branches"), number, count)
        return _("The tree's branches ({number} of {count})", number=number, count=count)

    def _with_room_for_lifts(self, fitter: Fitter, nodes: Ints) -> TreeDiagram | None:
        """Draw the tree, if every leaf shows and there is room for a bar beside each."""
        segments = self._project.segments
        is_whole = 1 < len(nodes) == self._tree.size <= _MOST_NODES_WITH_BARS
        if not (is_whole and segments.has_total) or fitter.sideways is False:
            return None
        room = fitter.room[0] - lift_bars.WIDTH, fitter.room[1] - lift_bars.HEAD
        fitter = replace(fitter, room=room, sideways=True)
        layout = fitter.best(nodes)
        return self._diagram(layout) if fitter.fits(layout) else None

    def _diagram(self, layout: TreeLayout, onward: dict[int, str] | None = None) -> TreeDiagram:
        flagged = self._flagging.count if self._flagging else 0
        return TreeDiagram(layout, self.look, self._lit, onward or {}, flagged)

    @cached_property
    def _lit(self) -> frozenset[int]:
        """Return the traced path or, under a finding, the ways to the segments that it is about."""
        if self._trace:
            return frozenset(self._trace.path)
        if not self._tells_finding or (top := self._flagging) is None:
            return frozenset()
        lit = set[int]()
        for node in top.segments.leaves[: top.count].tolist():
            while node and node not in lit:
                lit.add(node)
                node = int(self._tree.parent[node])
        return frozenset(lit)

    def _room(self, notes: tuple[str, ...], foot: str) -> tuple[float, float]:
        assert self._paper
        return self._paper.room(legend(self.look, self._paper.content[2], notes), foot)[2:]

    def _page(
        self,
        body: Picture,
        title: str,
        notes: tuple[str, ...],
        foot: str,
        number: str = "",
        may_enlarge: bool = True,
        with_markers: bool = True,
    ) -> TitledPage:
        inner = self._paper.content[2] if self._paper else max(body.width, _LEAST_NATURAL_WIDTH)
        key = legend(self.look, inner, notes, with_markers=with_markers)
        paper = self._paper or PageFormat.around(inner, body.height, key, foot)
        left, top, width, height = paper.room(key, foot)
        zoom = 1.0
        if self._paper and may_enlarge:
            zoom = min(width / body.width, height / body.height, _LARGEST_ZOOM)
        left += (width - body.width * zoom) / 2
        top += (height - body.height * zoom) / (2 if may_enlarge else 4)
        placed = Group(body.shapes, x=left, y=top, scale=zoom)
        return TitledPage.of(paper, self.look.theme, title, placed, foot, key, number)
