"""CART by brute force, written to be obviously right, as the oracle for the engine."""

from itertools import combinations

import numpy as np


def weighted_impurity(classes, weights, entropy):
    weighed = np.bincount(classes, minlength=len(weights)) * weights
    shares = weighed[weighed > 0] / weighed.sum()
    return weighed.sum() * (-(shares * np.log(shares)).sum() if entropy else 1 - (shares**2).sum())


def divisions(column, values, per_value):
    """Every way to give the rows branches, lowest threshold first."""
    blank = np.isnan(values)
    distinct = np.unique(values[~blank])
    if column.kind != "category":
        for cut in distinct[:-1]:
            yield values > cut
            yield (values > cut) | blank
        yield blank
        return
    codes = np.where(blank, -1, values)
    if per_value:
        yield codes
        return
    present = np.unique(codes)
    for size in range(1, len(present)):
        for subset in combinations(present, size):
            yield np.isin(codes, subset)


def best_gain(data, rows, weights, settings):
    """(gain, earliest column that reaches it), or None if the rows cannot be divided."""
    entropy, best = settings.criterion == "entropy", None
    for at, column in enumerate(data.columns):
        values, classes = data.values[at][rows], data.classes[rows]
        if settings.blanks == "surrogates":
            values, classes = values[~np.isnan(values)], classes[~np.isnan(values)]
        for branches in divisions(column, values, settings.category_splits == "per-value"):
            parts = [classes[branches == branch] for branch in np.unique(branches)]
            if len(parts) < 2 or min(map(len, parts)) < settings.min_leaf:
                continue
            gain = weighted_impurity(classes, weights, entropy) - sum(
                weighted_impurity(p, weights, entropy) for p in parts
            )
            if best is None or gain > best[0] + 1e-9:
                best = gain, at
    return best


def cheapest_pruning(tree, price):
    """(risk + price * leaves, leaves) of the smallest best subtree."""
    best = {}
    for node in reversed(range(tree.size)):
        alone = (tree.class_value.risk[node] + price, 1)
        below = [best[child] for child in tree.children(node)]
        split = tuple(map(sum, zip(*below, strict=True))) if below else alone
        best[node] = split if split[0] < alone[0] - 1e-9 else alone
    return best[0]
