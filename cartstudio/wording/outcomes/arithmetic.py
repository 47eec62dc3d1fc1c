"""The parts of a split's arithmetic that are written alike for every kind of outcome."""

from collections.abc import Iterator

from cartstudio.tree.core.fans import branches_of
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.split_arithmetic import MOST_TERMS, Working, simple_fraction
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import ngettext
from cartstudio.wording.numbers import decimal, with_decimal_mark


def shown_branches(tree: Tree, node: int) -> Iterator[tuple[int, int, str]]:
    """Yield the number, the node and the label of each branch that gets a line of its own."""
    for branch, child in enumerate(branches_of(tree, node)[:MOST_TERMS]):
        yield branch, child, branch_label(tree, child, 3)


def figure(working: Working, impurity: float) -> str:
    if working.is_in_fractions:
        return str(simple_fraction(impurity))
    return decimal(impurity, max(working.places, 0))


def fraction(part: float, whole: float) -> str:
    return f"{_exact(part)}/{_exact(whole)}"


def mean_of_branches(working: Working) -> list[str]:
    """Return a line for the branches' mean impurity, if they are too many to write out in the
    sum.
    """
    if len(working.parts) <= MOST_TERMS:
        return []
    return [
        ngettext(
            "All {count} branch, by its size, averages {impurity}",
            "All {count} branches, each by its size, average {impurity}",
            len(working.parts),
            impurity=figure(working, working.mean),
        )
    ]


def subtraction(working: Working) -> str:
    """`0.500 − 4/10 × 0.375 − 6/10 × 0.278 = 0.183`."""
    terms = [figure(working, working.mean)]
    if len(working.parts) <= MOST_TERMS:
        sizes = working.weights.sum(axis=1)
        terms = [
            f"{fraction(size, sizes.sum())} × {figure(working, part)}"
            for size, part in zip(sizes, working.parts, strict=True)
        ]
    gain = decimal(working.gain, max(working.gain_places, 0))
    if working.is_in_fractions:  # The decimal is for comparing it with a rival's gain.
        gain = f"{figure(working, working.gain)} = {gain}"
    return f"{' − '.join([figure(working, working.own), *terms])} = {gain}"


def _exact(weight: float) -> str:
    digits = f"{weight:.14g}"
    if "e" in digits:
        return with_decimal_mark(digits)
    return decimal(weight, len(digits.partition(".")[2]))
