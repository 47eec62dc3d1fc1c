"""Kaplan-Meier curves as charts. Those for others have only the shares at round times."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.outcomes.survival.kaplan_meier import Curves, FollowUp
from cartstudio.tree.outcomes.survival.outcome import group_effect
from cartstudio.tree.outcomes.survival.scores import RankedRows
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, Scale, Series
from cartstudio.wording.lists import shorten
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes.survival.times import Times, event_name, share_text, survival_value

_MOST_EXACT_ROWS = 50_000  # With more, the steps are too fine to see, and slow to work out.
_MOST_CURVES = 8
_LONGEST_NAME = 18
_LEAST_TOP = 0.01


class Line(NamedTuple):
    """A curve with its 95% band. It ends when nobody is left under watch."""

    x: Floats
    y: Floats
    low: Floats
    high: Floats

    @classmethod
    def exact(cls, curves: Curves, end: float, effect: float = 1.0) -> "Line":
        """Each step has a point before its rise and one after."""
        stop = int(np.searchsorted(curves.times, end, "right"))
        x = np.concatenate([[0], curves.times[:stop].repeat(2), [min(end, curves.times[-1])]])
        levels = (curves.shares, *curves.band(effect))
        return cls(x, *(np.append(0, each[:stop]).repeat(2) for each in levels))

    @classmethod
    def at_round_times(cls, tree: Tree, node: int) -> "Line":
        value = survival_value(tree)
        known = value.worth[node] > 0
        figures = np.array([value.target.times, value.shares[node], *value.plain_band(node)])
        return cls(*np.pad(figures[:, known], ((0, 0), (1, 0))))

    @classmethod
    def of(cls, project: Project, node: int) -> "Line":
        """The curve is exact where the rows are at hand."""
        if (rows := _rows_at(project, node)) is None:
            return cls.at_round_times(project.tree, node)
        data = project.grown.data
        effect = group_effect(project.tree, data, project.grown.model.training)
        end = project.tree.schema.target.times[-1]
        return cls.exact(Curves.of(FollowUp.of(data, rows)), end, effect)


def _rows_at(project: Project, node: int) -> Ints | None:
    model = project.source.model
    if model is None or len(model.training) > _MOST_EXACT_ROWS:
        return None
    return model.training[project.tree.holds(node, project.assessment.leaf_of_row[model.training])]


def node_chart(project: Project, node: int) -> Chart:
    """Return one box's curve with its band, against that of all rows."""
    tree = project.tree
    times = Times(tree.schema.target)
    own = Line.of(project, node)
    overall = Line.of(project, 0) if node else own
    value = survival_value(tree)
    median = times.median(*value.medians[:, node])
    said = [_("Median time: {median}.", median=median)]
    if not value.is_known[node]:
        said.append(_("None of these rows was watched up to {time}.", time=times.horizon))
    said.append(
        _("Shaded: the 95% band. Dashed: all rows.") if node else _("Shaded: the 95% band.")
    )

    def readout(at: int) -> str:
        return _(
            "By {time}: {share} ({low} to {high}).",
            time=times.moment(own.x[at]),
            share=percent(own.y[at]),
            low=percent(own.low[at]),
            high=percent(own.high[at]),
        )

    chart = _chart(tree, [own], overall, max(own.high.max(), overall.y.max()))
    return replace(chart, caption=" ".join(said), readout=readout, band=(own.low, own.high))


def segments_chart(project: Project, is_shared: bool) -> Chart:
    """Return the segments' curves together.

    Of many, it has the highest, the lowest and the largest.
    """
    tree = project.tree
    segments = project.segments
    places = np.flatnonzero(segments.rows)
    by_size = places[1:-1][np.argsort(-segments.rows[places[1:-1]], kind="stable")]
    shown = np.union1d(places[[0, -1]], by_size[: _MOST_CURVES - 2]).tolist()

    def line(node: int) -> Line:
        return Line.at_round_times(tree, node) if is_shared else Line.of(project, node)

    names = [
        shorten(f"{at + 1} {segments.names.get(at, '')}".strip(), _LONGEST_NAME) for at in shown
    ]
    chart = _named(tree, names, [line(int(segments.leaves[at])) for at in shown], line(0))
    caption = _("Each line is a segment, by its rank. Dashed: all rows.")
    if len(shown) < len(places):
        caption = _(
            "The highest, the lowest and the largest segments, {shown} of {count}, by their "
            "ranks. Dashed: all rows.",
            shown=len(shown),
            count=len(places),
        )
    grown_on = ngettext(
        "On the {count} row that the tree was grown on.",
        "On the {count} rows that the tree was grown on.",
        tree.rows[0],
    )
    value = survival_value(tree)
    headline = _(
        "By {time}, {event} reaches {highest} in the highest segment and {lowest} in the lowest",
        time=Times(tree.schema.target).horizon,
        event=event_name(tree),
        highest=share_text(value, segments.leaves[places[0]]),
        lowest=share_text(value, segments.leaves[places[-1]]),
    )
    return replace(
        chart,
        title=_("The segments over time"),
        caption=caption if is_shared else f"{caption} {grown_on}",
        headline=headline if len(places) > 1 else _("All rows over time"),
        footnote=grown_on,
    )


def unseen_chart(unseen: RankedRows, tree: Tree) -> Chart:
    """Return the curves of the unseen rows, in up to three groups by the risk that they were
    given.
    """
    end = tree.schema.target.times[-1]

    def line(rows: Ints) -> Line:
        return Line.exact(Curves.of(FollowUp.of(unseen.data, rows), kept=()), end)

    thirds = unseen.thirds()
    names = {2: _("Higher risk"), 1: _("Middle"), 0: _("Lower risk")}
    names = {third: name for third, name in names.items() if (thirds == third).any()}
    lines = [line(unseen.rows[thirds == third]) for third in names]
    return replace(
        _named(tree, list(names.values()), lines, line(unseen.rows)),
        title=_("Unseen rows over time"),
        caption=_("Unseen rows, by the risk that the tree gave them. Dashed: all of them."),
    )


def _named(tree: Tree, names: list[str], lines: list[Line], overall: Line) -> Chart:
    chart = _chart(tree, lines, overall, max(each.y.max() for each in lines))
    times = Times(tree.schema.target)
    owners = np.repeat(np.arange(len(lines)), [len(each.x) for each in lines])

    def readout(at: int) -> str:
        places = {"time": times.moment(chart.x[at]), "share": percent(chart.y[at])}
        return _("{line}: {share} by {time}.", line=names[owners[at]], **places)

    series = tuple(Series(name, each.x, each.y) for name, each in zip(names, lines, strict=True))
    return replace(chart, readout=readout, series=series, is_joined=False)


def _chart(tree: Tree, lines: list[Line], overall: Line, top: float) -> Chart:
    """Return the axes and the points, which the caller gives their words."""
    target = tree.schema.target
    times = Times(target)
    name = _("Share with {event}", event=event_name(tree))
    return Chart(
        name,
        "",
        Scale(times.title, target.times[-1], text=times.number, unit=times.size),
        Scale(name, min(max(1.05 * top, _LEAST_TOP), 1.0)),
        np.concatenate([each.x for each in lines]),
        np.concatenate([each.y for each in lines]),
        (overall.x, overall.y),
        str,
        upright=target.horizon,
    )
