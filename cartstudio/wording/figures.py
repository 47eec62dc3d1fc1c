"""A review's figures, its confusion matrix and its charts, as people read them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.evaluation.scores import Outcomes
from cartstudio.tree.evaluation.unseen import Figure
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.lists import joined
from cartstudio.wording.numbers import decimal, percent, whole
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.values import sought_name


def figure_cells(review: Review) -> dict[str, list[str]]:
    """Return the plain name, the technical term, the value and the interval, by each figure's
    key.
    """
    words = words_for(review.project.tree)
    names = words.figure_names(review.wanted)
    if "ppv" in names and review.wanted is not None and review.flagged is None:
        sought = sought_name(review.project.tree.schema.target, review.wanted)
        names["ppv"] = _("Right when it says {answer}", answer=sought), names["ppv"][1]
        names["npv"] = _("Right when it says otherwise"), names["npv"][1]
    cells = {}
    for figure in review.figures:
        text = partial(words.figure_value, figure.key)
        cells[figure.key] = [*names[figure.key], *value_and_interval(figure, text)]
    return cells


def value_and_interval(figure: Figure, text: Callable[[float], str]) -> list[str]:
    if math.isnan(figure.value):
        return ["–", ""]
    return [text(figure.value), _("{low} to {high}", low=text(figure.low), high=text(figure.high))]


def figures_basis(review: Review) -> str:
    """What the figures are of."""
    if own := words_for(review.project.tree).figures_note():
        return own
    if review.flagged is not None:
        return _("Unseen rows, at your cut-off, with 95% intervals")
    if review.wanted is not None:
        return _("Unseen rows, by the tree's answers, with 95% intervals")
    return _("Unseen rows, with 95% intervals")


def opening_chart(project: Project) -> str:
    """Return the kind of chart that bears out the verdict.

    A rare class's mistakes are a flat line.
    """
    kinds = words_for(project.tree).chart_kinds()
    return "gains" if "gains" in kinds and _goes_by_rank(project) else next(iter(kinds))


def why_few_are_found(review: Review) -> str:
    """Without this, a good verdict on a rare class would stand unexplained above "Found: 0%"."""
    found = [figure.value for figure in review.figures if figure.key == "sensitivity"]
    if review.flagging or not _goes_by_rank(review.project) or not found or found[0] >= 0.5:
        return ""
    return _(
        "With so rare a class, the tree's own answers find few of its rows. To find more, choose "
        "whom to act on, on the Segments page."
    )


def _goes_by_rank(project: Project) -> bool:
    score = project.assessment.score
    say = words_for(project.tree).headlines(project.looking_for)
    return score is not None and say.goes_by_rank(score)


def figure_lines(review: Review) -> list[str]:
    """Return the figures as plain text, under a heading."""
    lines = [f"{figures_basis(review)}:"]
    for plain, term, value, interval in figure_cells(review).values():
        lines.append(f"  {term} ({plain}): {joined(filter(None, [value, interval]))}")
    return lines


def confusion_table(outcomes: Outcomes, classes: Sequence[str]) -> list[list[str]]:
    """Return the headings, a line for each true class, and a last line with the share of calls
    right.
    """
    confusion = outcomes.confusion()
    weighed = outcomes.tally.confusion()

    def shares(totals: Floats) -> list[str]:
        pairs = zip(weighed.diagonal().tolist(), totals.tolist(), strict=True)
        return [percent(right / total) if total else "–" for right, total in pairs]

    found = shares(weighed.sum(axis=1))
    lines = [
        [name, *map(whole, counts), share]
        for name, counts, share in zip(classes, confusion.tolist(), found, strict=True)
    ]
    calls = [_("Calls right"), *shares(weighed.sum(axis=0)), ""]
    return [[_("Really ↓  Called →"), *classes, _("Found")], *lines, calls]


def review_chart(review: Review, kind: str) -> Chart | None:
    """The kind is `sizes`, `actual`, `roc`, `gains`, `lift` or `calibration`.

    There is no chart if the unseen rows cannot give it."""
    project = review.project
    if kind != "sizes":
        return words_for(project.tree).unseen_chart(review, kind)
    if project.source.is_unchecked:
        return None
    chart = _size_chart(project)
    if project.is_edited:
        caption = _("The sizes as grown; your edited tree is none of them.")
        return replace(chart, mark=None, caption=f"{caption} {chart.caption}")
    if project.source.evaluation_set is not None:
        caption = _(
            "Solid: the check that chose the size, not the headline's. Dashed: training rows."
        )
        return replace(chart, caption=caption)
    return chart


def _size_chart(project: Project) -> Chart:
    model = project.grown.model
    words = words_for(project.tree)
    leaves = model.sequence.leaves
    unseen, seen = project.tree.outcome.errors_by_size(model)

    def readout(at: int) -> str:
        size = ngettext("{count} segment", "{count} segments", leaves[at])
        if at == model.recommended:
            size = _("{size} (recommended)", size=size)
        return words.errors_of_size(size, unseen[at], seen[at])

    highest = max(unseen.max(), seen.max(), 0.05) * 1.08
    return Chart(
        _("Mistakes by tree size"),
        _("Solid: unseen rows. Dashed: training rows."),
        Scale(_("Segments"), max(float(leaves[-1]), 2), 1, partial(decimal, places=0), is_log=True),
        words.error_scale(highest),
        leaves.astype(np.float64),
        unseen,
        (leaves.astype(np.float64), seen),
        readout,
        has_dots=len(leaves) < 40,
        mark=(leaves[project.size_index], unseen[project.size_index]),
        notch=None if model.recommended is None else leaves[model.recommended],
    )
