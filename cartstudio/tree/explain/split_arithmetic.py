"""A split's gain, worked out in figures that give the same results on a calculator."""

import math

import numpy as np

from cartstudio import words
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.node_explanation import gain_text, quoted_gain
from cartstudio.tree.explain.rules import branch_label
from cartstudio.tree.growing.splits import impurity

_MOST_TERMS = 6  # classes or branches; a longer sum is given as its result
_DECIMALS = range(3, 13)


def working(tree: Tree, node: int, settings: Settings) -> list[str]:
    """The arithmetic, and what else bears on the split."""
    lines = arithmetic(tree, node, settings)
    if settings.blanks == "surrogates":
        stand_ins = [tree.schema.columns[test["column"]].name for test in tree.tests_of(node)[1:]]
        lines.append(f"Stand-ins for a blank: {words.listing(stand_ins) or 'none'}.")
    if reason := settings.traits.why_not_greedy:
        lines.append(f"{reason}, so the largest gain need not win.")
    return lines


def arithmetic(tree: Tree, node: int, settings: Settings) -> list[str]:
    """The impurity here and in each branch, and the gain that follows."""
    if tree.schema.target.is_number:
        return _least_squares(tree, node)
    entropy = settings.uses_entropy
    exact = _branch_weights(tree, node)
    gain = gain_text(_gain(exact, entropy))
    # As few decimals as will still lead to the true gain.
    for decimals in _DECIMALS:
        branches = _rounded(exact, decimals + 1)
        whole = branches.sum(axis=0)
        own = round(float(impurity(whole, entropy)), decimals)
        parts = impurity(branches, entropy).round(decimals)
        sizes = branches.sum(axis=1)
        mean = float(sizes @ parts / whole.sum())
        if len(parts) > _MOST_TERMS:
            mean = round(mean, decimals)
        if abs(own - mean - float(gain)) < 0.499 * 10.0 ** -len(gain.partition(".")[2]):
            break

    def line(title: str, weights: Floats, result: float) -> str:
        steps = [title, *_formula(weights, entropy), f"{abs(result):.{decimals}f}"]
        return " = ".join(steps)

    name = "entropy" if entropy else "Gini"
    lines = [line(f"{words.sentence(name)} here", whole, own)]
    for child, weights, part in zip(
        tree.children(node)[:_MOST_TERMS], branches, parts, strict=False
    ):
        lines.append(line(f"{branch_label(tree, child, 3)}: {name}", weights, part))
    if len(parts) > _MOST_TERMS:
        less = f"{mean:.{decimals}f}"
        lines.append(f"All {len(parts):,} branches, each by its size, average {less}")
    else:
        less = " − ".join(
            f"{_fraction(size, whole.sum())} × {abs(part):.{decimals}f}"
            for size, part in zip(sizes, parts, strict=True)
        )
    lines.append(f"Gain = {own:.{decimals}f} − {less} = {gain}")
    if not tree.schema.loss.is_plain:
        lines.append("Rows are weighted by the class shares and costs.")
    elif tree.weights is not None:
        lines.append("Rows count by their weights.")
    return lines


def _least_squares(tree: Tree, node: int) -> list[str]:
    value = tree.mean_value
    children = tree.children(node)
    drop = _drop_in_squares(tree, node)
    exact = drop / value.weight[node]
    shown = 2 - math.floor(math.log10(exact or value.variance[node] or 1))  # three digits
    gain = round(exact, shown)
    # As few digits as will still lead to the true gain.
    for more in range(1, 10):
        places = shown + more
        own, *parts = (round(each, places) for each in value.variance[[node, *children]].tolist())
        sizes = _rounded(value.weight[children, None], more + 4)[:, 0]
        mean = float(sizes @ parts / sizes.sum())
        if len(parts) > _MOST_TERMS:
            mean = round(mean, places)
        if abs(own - mean - gain) < 0.499 * 10.0**-shown:
            break

    def figure(number: float) -> str:
        return f"{number:,.{max(places, 0)}f}"

    name = words.shorten(tree.schema.target.name, 24)
    centre = value.label(node)
    distance = f"{name} + {centre[1:]}" if centre.startswith("-") else f"{name} − {centre}"
    lines = [f"Squared error here = average of ({distance})² = {figure(own)}"]
    for child, part in zip(children[:_MOST_TERMS], parts, strict=False):
        title = f"{branch_label(tree, child, 3)} (average {value.label(child)})"
        lines.append(f"{title}: squared error = {figure(part)}")
    if len(parts) > _MOST_TERMS:
        less = figure(mean)
        lines.append(f"All {len(parts):,} branches, each by its size, average {less}")
    else:
        less = " − ".join(
            f"{_fraction(size, sizes.sum())} × {figure(part)}"
            for size, part in zip(sizes, parts, strict=True)
        )
    share = f"{quoted_gain(tree, node, drop)} of the error here"
    lines.append(f"Gain = {figure(own)} − {less} = {gain:,.{max(shown, 0)}f} ({share})")
    return lines + ["Rows count by their weights."] * bool(value.basis)


def _drop_in_squares(tree: Tree, node: int) -> float:
    risk = tree.mean_value.risk
    drop = float(risk[node] - risk[tree.children(node)].sum())
    return drop if drop > 1e-12 * risk[node] else 0.0


def verdict(tree: Tree, rival: Tree, node: int, settings: Settings) -> str:
    """Why the tree's split was taken, and not the rival's."""
    own, other = (
        _drop_in_squares(each, node) / (tree.mean_value.risk[node] or 1)
        if tree.schema.target.is_number
        else _gain(_branch_weights(each, node), settings.uses_entropy)
        for each in (tree, rival)
    )
    if np.isclose(own, other, rtol=1e-9, atol=1e-15):
        return "The two gain the same."
    if own > other:
        return "The rival gains less."
    if tree.nodes["edited"][tree.path(node)].any():
        return "The rival gains more, but the tree was edited by hand."
    if reason := settings.traits.why_not_greedy:
        return f"The rival gains more. {reason}, so the largest gain need not win."
    if settings.blanks == "surrogates":
        return "The rival gains more here, but splits are chosen on the rows that have a value."
    return "The rival gains more, but not once the luck of its many values is allowed for."


def _branch_weights(tree: Tree, node: int) -> Floats:
    """By (branch, class)."""
    return np.asarray(tree.totals[tree.children(node)] * tree.schema.loss.split_weights)


def _gain(branches: Floats, entropy: bool) -> float:
    mean = branches.sum(axis=1) @ impurity(branches, entropy) / branches.sum()
    return max(float(impurity(branches.sum(axis=0), entropy) - mean), 0.0)


def _rounded(weights: Floats, digits: int) -> Floats:
    """So that the lightest branch keeps this many digits. Counts of rows stay as they are."""
    sizes = weights.sum(axis=1)
    return weights.round(max(digits - 1 - int(np.floor(np.log10(sizes[sizes > 0].min()))), 0))


def _formula(weights: Floats, entropy: bool) -> list[str]:
    """Empty for a pure set of rows, or if there are too many classes to write out."""
    if not 1 < np.count_nonzero(weights) <= _MOST_TERMS:
        return []
    shares = [_fraction(weight, weights.sum()) for weight in weights[weights > 0]]
    if entropy:
        return ["−" + " − ".join(f"{share} × ln({share})" for share in shares)]
    return [" − ".join(["1", *(f"({share})²" for share in shares)])]


def _fraction(part: float, whole: float) -> str:
    return f"{part:,.14g}/{whole:,.14g}"
