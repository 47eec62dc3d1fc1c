"""What the user should be told about how a tree came to be."""

from dataclasses import replace

import numpy as np

from cartstudio import words
from cartstudio.notices import Notice
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.resampling import fold_count

_MOST_EXTREME = 10  # rows
_EXTREME_DEVIATIONS = 4
_STEERING_SHARE = 0.25


def fit_warnings(model: Model) -> list[Notice[Settings]]:
    data = model.data
    settings = model.settings
    classes = data.target.classes
    name = data.target.name
    root = model.sequence.tree(0)
    counts = root.counts[0]
    notices: list[Notice[Settings]] = []
    if blank := data.rows_counted(np.flatnonzero(data.classes == NO_CLASS)):
        shown = words.named(name) if " " in name else name
        template = "{rows} with a blank {target} {was} left out of growing."
        facts = {"rows": words.count(blank, "row"), "target": shown, "was": words.was(blank)}
        notices.append(Notice(template, name, facts))
    if data.weights is not None and (unweighted := int(np.count_nonzero(data.weights == 0))):
        template = "{rows} whose weight is blank or not above 0 {was} left out."
        facts = {"rows": words.count(unweighted, "row"), "was": words.was(unweighted)}
        notices.append(Notice(template, facts=facts))
    if isinstance(settings.ranges, int):
        template = (
            "{target} is a number, so it was divided into {ranges} ranges with about equal "
            "numbers of rows."
        )
        notices.append(Notice(template, name, {"target": name, "ranges": str(len(classes))}))
    if data.outcomes is not None:
        notices += _extreme_outcomes(data.outcomes[model.training], root)
    if root.schema.loss.balanced:
        notices.append(
            Notice(
                "Always answering {common} is hard to beat, so the classes were given equal "
                "weight to show where {rare} is more likely.",
                name,
                cells={"common": classes[counts.argmax()], "rare": classes[counts.argmin()]},
                remedy_label="Use the data's own shares",
                remedy=replace(settings, priors="data"),
            )
        )
    if model.validation is not None:
        if lonely := [each for each, rows in zip(classes, counts, strict=False) if rows == 1]:
            template = "{classes} {has} only one row, too few to learn and check."
            facts = {"has": "has" if len(lonely) == 1 else "each have"}
            notices.append(
                Notice(template, name, facts, cells={"classes": words.listing(lonely, most=4)})
            )
        if (folds := len(model.validation.folds)) < fold_count(data, model.training, settings):
            template = "With so few {unit}s, the check used {folds} folds of one {unit}."
            facts = {"folds": str(folds), "unit": "row" if data.groups is None else "group"}
            notices.append(Notice(template, facts=facts))
    return notices


def _extreme_outcomes(outcomes: Floats, root: Tree) -> list[Notice[Settings]]:
    value = root.mean_value
    squares = (outcomes - outcomes.mean()) ** 2
    few = min(_MOST_EXTREME, len(outcomes) // 50 + 1)
    rows = np.argpartition(squares, -few)[-few:]
    rows = rows[squares[rows] > _EXTREME_DEVIATIONS**2 * squares.mean()]
    if squares[rows].sum() <= _STEERING_SHARE * squares.sum():
        return []
    name = root.schema.target.name
    template = (
        "{share} of all the variation in {target} comes from {rows}, as far out as {furthest}. "
        "Such values steer the tree: check them, or predict ranges."
    )
    facts = {
        "share": words.percent(squares[rows].sum() / squares.sum()),
        "target": name,
        "rows": words.count(len(rows), "row"),
    }
    furthest = value.text(outcomes[squares.argmax()])
    return [Notice(template, name, facts, cells={"furthest": furthest})]


def why_only_a_root(model: Model) -> Notice[Settings]:
    """For a model whose chosen tree has no split."""
    settings = model.settings
    leaves = model.sequence.leaves
    if len(leaves) == 1:
        reason = {"reason": why_not_split(model.sequence.tree(0), 0, settings)}
        unlimited = replace(settings, max_depth=None, min_split=2, min_leaf=1, method="cart")
        if unlimited == settings:
            return Notice("{reason} Tick more columns, or predict another.", facts=reason)
        return Notice("{reason}", facts=reason, remedy_label="Lift the limits", remedy=unlimited)
    if settings.leaves is not None:
        template = "The next tree has {leaves} leaves, more than the {allowed} allowed."
        facts = {"leaves": f"{leaves[1]:,}", "allowed": str(settings.leaves)}
    else:
        template = "With these {rows}, no split did clearly better on rows the tree had not seen."
        facts = {"rows": words.count(len(model.training), "row")}
    label = f"Show {words.leaves(leaves[1])} anyway"
    larger = replace(settings, leaves=int(leaves[1]))
    return Notice(template, facts=facts, remedy_label=label, remedy=larger)


def why_limited(grown: Tree, leaf: int, settings: Settings) -> str:
    """Why no split was even looked for at a leaf, if that is so."""
    rows = int(grown.rows[leaf])
    if rows == 0:
        return "No training row came this way, so it answers as the node above."
    if grown.is_pure(leaf) and grown.schema.target.is_number:
        return f"All its rows are {grown.mean_value.label(leaf)}."
    if grown.is_pure(leaf):
        return f"All its rows are {grown.schema.target.classes[grown.counts[leaf].argmax()]}."
    if settings.max_depth is not None and grown.depth[leaf] >= settings.max_depth:
        return f"It is at the greatest depth allowed, {settings.max_depth}."
    if rows < settings.min_split:
        return f"It has {rows:,} rows, and a split needs {settings.min_split:,}."
    return ""


def why_not_split(grown: Tree, leaf: int, settings: Settings) -> str:
    """What stopped the growing at a leaf of the unpruned tree."""
    if limit := why_limited(grown, leaf, settings):
        return limit
    if settings.traits.why_no_split:
        return settings.traits.why_no_split
    if settings.stops_early(int(grown.rows[0])):
        return "With this many rows, growing stops where further splits add next to nothing."
    if settings.min_leaf > 1:
        return f"No split leaves at least {settings.min_leaf:,} rows in every branch."
    return "Its rows are alike in every column used."
