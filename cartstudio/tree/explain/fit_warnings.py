"""What the user should be told about how a tree came to be."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio import words
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model


@dataclass(frozen=True)
class Remark:
    text: str
    remedy_label: str = ""
    remedy: Settings | None = None

    def __str__(self) -> str:
        return self.text


def fit_warnings(model: Model) -> list[Remark]:
    data = model.data
    settings = model.settings
    target = data.target
    root = model.sequence.tree(0)
    remarks = []
    if blank := len(data.classes) - len(data.labelled):
        were = "was" if blank == 1 else "were"
        text = f"{words.count(blank, 'row')} with a blank {target.name} {were} left out of growing."
        remarks.append(Remark(text))
    if isinstance(settings.ranges, int):
        ranges = f"{len(target.classes)} ranges with about equal numbers of rows"
        remarks.append(Remark(f"{target.name} is a number, so it was divided into {ranges}."))
    if root.schema.loss.balanced:
        rare = target.classes[root.counts[0].argmin()]
        text = (
            f"Always answering {target.classes[root.counts[0].argmax()]} is hard to beat, so the "
            f"classes were given equal weight to show where {rare} is more likely."
        )
        remarks.append(Remark(text, "Use the data's own shares", replace(settings, priors="data")))
    if model.validation is not None:
        if lonely := [target.classes[at] for at in np.flatnonzero(root.counts[0] == 1)]:
            has = "has" if len(lonely) == 1 else "each have"
            names = words.listing(lonely, most=4)
            remarks.append(Remark(f"{names} {has} only one row, too few to learn and check."))
        if (folds := len(model.validation.folds)) < settings.folds:
            remarks.append(Remark(f"With so few rows, the check used {folds} folds of one row."))
    return remarks


def why_only_a_root(model: Model) -> Remark:
    """For a model whose chosen tree has no split."""
    settings = model.settings
    leaves = model.sequence.leaves
    if len(leaves) == 1:
        text = why_not_split(model.sequence.tree(0), 0, settings)
        unlimited = replace(settings, max_depth=None, min_split=2, min_leaf=1, method="cart")
        if unlimited == settings:
            return Remark(f"{text} Tick more columns, or predict another.")
        return Remark(text, "Lift the limits", unlimited)
    if settings.leaves is not None:
        text = f"The next tree has {leaves[1]:,} leaves, more than the {settings.leaves} allowed."
    else:
        rows = words.count(len(model.training), "row")
        text = f"With these {rows}, no split did clearly better on rows the tree had not seen."
    larger = replace(settings, leaves=int(leaves[1]))
    return Remark(text, f"Show {words.leaves(leaves[1])} anyway", larger)


def why_limited(grown: Tree, leaf: int, settings: Settings) -> str:
    """Why no split was even looked for at a leaf, if that is so."""
    rows = int(grown.rows[leaf])
    if rows == 0:
        return "No training row came this way, so it answers as the node above."
    if grown.counts[leaf].max() == rows:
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
    if settings.method == "c4.5":
        return "C4.5 found no split here that was worth keeping."
    if settings.min_leaf > 1:
        return f"No split leaves at least {settings.min_leaf:,} rows in every branch."
    return "Its rows are alike in every column used."
