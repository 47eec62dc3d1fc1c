"""What the user should be told about how a tree came to be."""

from dataclasses import replace

import numpy as np

from cartstudio.messages import Message, message, some
from cartstudio.notices import Notice
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.resampling import fold_count
from cartstudio.tree.growing.pruning_path import TreeList


def fit_warnings(model: Model) -> list[Notice[Settings]]:
    data = model.data
    settings = model.settings
    classes = data.target.classes
    name = data.target.name
    root = model.sequence.tree(0)
    counts = root.counts[0]
    notices: list[Notice[Settings]] = []
    if root.only_describes:
        notices.append(Notice("growing.only_describes", facts={"count": len(model.training)}))
    if isinstance(model.sequence, TreeList) and model.sequence.is_ordinary:
        notices.append(Notice("growing.nothing_better"))
    if blank := data.rows_counted(root.outcome.blank_rows(data)):
        notices.append(Notice("growing.blank_targets", name, {"count": blank, "target": name}))
    if data.weights is not None and (unweighted := np.count_nonzero(data.weights == 0)):
        notices.append(Notice("growing.no_weight", facts={"count": unweighted}))
    if isinstance(settings.ranges, int):
        notices.append(Notice("growing.divided", name, {"target": name, "count": len(classes)}))
    notices += root.outcome.warnings(root, data, model.training)
    if root.schema.loss.balanced:
        notices.append(
            Notice(
                "growing.balanced",
                name,
                cells={"common": classes[counts.argmax()], "rare": classes[counts.argmin()]},
                remedy_label=message("growing.use_own_shares"),
                remedy=replace(settings, priors="data"),
            )
        )
    if model.validation is not None:
        if lonely := [each for each, rows in zip(classes, counts, strict=False) if rows == 1]:
            cells = {"classes": some(lonely)}
            notices.append(Notice("growing.lonely_classes", name, {"count": len(lonely)}, cells))
        if (folds := len(model.validation.folds)) < fold_count(data, model.training, settings):
            kind = "growing.folds_of_a_row" if data.groups is None else "growing.folds_of_a_group"
            notices.append(Notice(kind, facts={"count": folds}))
    return notices


def why_only_a_root(model: Model) -> Notice[Settings]:
    """Why the model's chosen tree has no split, with settings that would give it one."""
    settings = model.settings
    leaves = model.sequence.leaves
    if len(leaves) == 1:
        reason = why_not_split(model.sequence.tree(0), 0, settings)
        unlimited = replace(settings, max_depth=None, min_split=2, min_leaf=1, method="cart")
        if unlimited == settings:
            return Notice("growing.nothing_to_split", facts={"reason": reason})
        label = message("growing.lift_limits")
        return Notice(reason.kind, facts=reason.facts, remedy_label=label, remedy=unlimited)
    if settings.leaves is not None:
        reason = message("growing.next_is_too_large", count=leaves[1], allowed=settings.leaves)
    elif model.is_sized_by_evidence:
        reason = message("growing.no_evidence", count=len(model.training))
    else:
        reason = message("growing.no_split_holds_up", count=len(model.training))
    label = message("growing.show_anyway", count=leaves[1])
    larger = replace(settings, leaves=int(leaves[1]))
    return Notice(reason.kind, facts=reason.facts, remedy_label=label, remedy=larger)


def why_limited(grown: Tree, leaf: int, settings: Settings) -> Message | None:
    """Why no split was even looked for at a leaf, if that is so."""
    rows = int(grown.rows[leaf])
    if rows == 0:
        return message("growing.no_rows_here")
    if grown.is_pure(leaf):
        return grown.outcome.why_pure(grown, leaf)
    if settings.max_depth is not None and grown.depth[leaf] >= settings.max_depth:
        return message("growing.too_deep", depth=settings.max_depth)
    if rows < settings.min_split:
        return message("growing.too_small", count=rows, needed=settings.min_split)
    return None


def why_not_split(grown: Tree, leaf: int, settings: Settings) -> Message:
    """Give what stopped the growing at a leaf of the unpruned tree."""
    if limit := why_limited(grown, leaf, settings):
        return limit
    if settings.method == "c4.5":
        return message("growing.c45_kept_no_split")
    if settings.stops_early(int(grown.rows[0])):
        return message("growing.stopped_early")
    if settings.min_leaf > 1:
        return message("growing.branches_too_small", count=settings.min_leaf)
    return grown.outcome.why_no_split(settings)
