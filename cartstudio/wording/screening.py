"""A cut-off as a journal reports a screening rule: in a sentence, in counts and in measures."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cartstudio.project.screening import Screening, TwoByTwo
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.figures import value_and_interval
from cartstudio.wording.names import target_name
from cartstudio.wording.numbers import decimal, percent, whole
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import conditions_in_prose
from cartstudio.wording.segments import segment_subject

_MOST_ALTERNATIVES = 8  # A rule with more than these cannot be followed in one sentence.


class CaptionedTable(NamedTuple):
    caption: str
    lines: list[list[str]]  # The first line holds the headings.


def rule_sentence(flagging: Flagging) -> str:
    """Return the rule by the rows that it flags or, if that is shorter, by those that it does
    not.
    """
    tree = flagging.segments.tree
    flagged = _whole_branches(tree, flagging.is_flagged)
    passed = _whole_branches(tree, tree.is_leaf & ~flagging.is_flagged)
    if not len(flagged):
        return _("The rule flags no row.")
    if not len(passed):
        return _("The rule flags every row.")
    is_by_exception = tree.depth[passed].sum() < tree.depth[flagged].sum()
    nodes = passed if is_by_exception else flagged
    places = {"column": target_name(tree), "answer": segment_subject(flagging.segments)}
    if len(nodes) > _MOST_ALTERNATIVES:
        return ngettext(
            "The rule flags a row for {column} = {answer} if it falls in the first segment.",
            "The rule flags a row for {column} = {answer} if it falls in segments 1 to {count}.",
            flagging.count,
            **places,
        )
    places["conditions"] = pgettext("between the alternatives of a rule", "; or ").join(
        conditions_in_prose(tree, node) for node in nodes.tolist()
    )
    if is_by_exception:
        return _("The rule flags a row for {column} = {answer} unless {conditions}.", **places)
    return _("The rule flags a row for {column} = {answer} if {conditions}.", **places)


def _whole_branches(tree: Tree, is_chosen: Flags) -> Ints:
    """Return the highest nodes under which every leaf is chosen, the nearest to the root first."""
    is_whole = tree.sum_below(is_chosen) == tree.leaves_below
    nodes = np.flatnonzero(is_whole & ~tree.hidden_by(is_whole))
    return nodes[np.argsort(tree.depth[nodes], kind="stable")]


def training_sentence(project: Project) -> str:
    """Say how any cut-off does on the training rows, for a tree that no others have tested."""
    if not Screening.suits(project):
        return ""
    assert project.assessment.flagging is not None
    catch = project.assessment.flagging.training_catch
    others = catch.passed + catch.false_alarms
    return _(
        "On the training rows, which flatter the rule, sensitivity was {sensitivity} and "
        "specificity {specificity}.",
        sensitivity=percent(catch.recall),
        specificity=percent(catch.passed / others if others else 0.0),
    )


def figure_notes(project: Project) -> list[str]:
    """Explain a journal figure's marks, as it must be read without the program."""
    notes = _notes_on_figures(project)
    if project.tree.nodes["edited"].any():
        notes.append(_("“Edited”: the branches from that box were set or removed by hand."))
    return notes


def _notes_on_figures(project: Project) -> list[str]:
    flagging = project.assessment.flagging
    own = words_for(project.tree).counts_note(project.segments.wanted)
    if flagging is None or not flagging.count:
        return own
    marks = _("Flagged leaves have a heavy outline and a filled number, which is their rank.")
    if not Screening.suits(project):
        return [marks, *own]
    counts = _("Counts: training rows by {column}", column=target_name(project.tree))
    return [rule_sentence(flagging), marks, counts]


def screening_tables(screening: Screening) -> list[CaptionedTable]:
    """Return the unseen rows' counts and measures, if there are any, and then the training
    rows'.
    """
    rows = sum(screening.training)
    caption = ngettext(
        "The rule on the {count} training row. These counts match the tree's boxes, and flatter "
        "the rule.",
        "The rule on the {count} training rows. These counts match the tree's boxes, and flatter "
        "the rule.",
        rows,
    )
    training = CaptionedTable(caption, _count_lines(screening, screening.training))
    if screening.unseen is None:
        return [training]
    measures = [[_("Measure"), _("Estimate"), _("95% CI")], *measure_cells(screening).values()]
    return [
        CaptionedTable(_unseen_caption(screening), _count_lines(screening, screening.unseen)),
        CaptionedTable(" ".join([_("On the same unseen rows."), *_caveats(screening)]), measures),
        training,
    ]


def screening_text(screening: Screening) -> str:
    """Return the rule and its tables, with tabs between the cells."""
    tables = (
        "\n".join([caption, *map("\t".join, lines)])
        for caption, lines in screening_tables(screening)
    )
    return "\n\n".join([rule_sentence(screening.flagging), *tables])


def _unseen_caption(screening: Screening) -> str:
    assert screening.unseen is not None
    rows = sum(screening.unseen)
    if screening.project.source.evaluation_set is not None:
        return ngettext(
            "The rule on {count} unseen row, which had no part in growing the tree.",
            "The rule on {count} unseen rows, which had no part in growing the tree.",
            rows,
        )
    return ngettext(
        "The cut-off on {count} unseen row, in cross-validation. Each row was flagged or not by a "
        "tree that was grown without it, whose rule may differ.",
        "The cut-off on {count} unseen rows, in cross-validation. Each row was flagged or not by a "
        "tree that was grown without it, whose rule may differ.",
        rows,
    )


def _count_lines(screening: Screening, counts: TwoByTwo) -> list[list[str]]:
    answer = segment_subject(screening.flagging.segments)
    cells = np.reshape(counts, (2, 2))
    cells = np.vstack([cells, cells.sum(axis=0)])
    names = _("Flagged"), _("Not flagged"), _("Total")
    column = target_name(screening.project.tree)
    return [
        [column, answer, _("Not {answer}", answer=answer), _("Total")],
        *(
            [name, *map(whole, [*line, sum(line)])]
            for name, line in zip(names, cells.tolist(), strict=True)
        ),
    ]


def measure_cells(screening: Screening) -> dict[str, list[str]]:
    """Return the technical term, the estimate and the interval, by each figure's key."""
    words = words_for(screening.project.tree)
    names = words.figure_names(screening.flagging.segments.wanted)
    ratios = {
        "positive_lr": _("Positive likelihood ratio"),
        "negative_lr": _("Negative likelihood ratio"),
    }
    cells = {}
    for figure in screening.figures:
        if figure.key in ratios:
            cells[figure.key] = [ratios[figure.key], *value_and_interval(figure, _ratio)]
        else:
            text = partial(words.figure_value, figure.key)
            cells[figure.key] = [names[figure.key][1], *value_and_interval(figure, text)]
    return cells


def _ratio(value: float) -> str:
    return "∞" if math.isinf(value) else decimal(value, 2 if value < 10 else 1)


def result_sentences(screening: Screening) -> Iterator[str]:
    """Say what the methods paragraph adds to the sensitivity and specificity on unseen rows."""
    assert screening.unseen is not None
    hits, alarms, missed, passed = screening.unseen
    yield _(
        "Among those unseen rows, {hits} of {cases} with {answer} were flagged, and {alarms} of "
        "{others} without.",
        hits=hits,
        cases=hits + missed,
        answer=segment_subject(screening.flagging.segments),
        alarms=alarms,
        others=alarms + passed,
    )
    if not (hits + alarms and missed + passed):  # A rule that parts no rows has no such measures.
        return
    told = {key: "{} ({})".format(*cells[1:]) for key, cells in measure_cells(screening).items()}
    yield _(
        "The positive and negative predictive values were {positive} and {negative}.",
        positive=told["ppv"],
        negative=told["npv"],
    )
    yield _(
        "The positive and negative likelihood ratios were {positive} and {negative}.",
        positive=told["positive_lr"],
        negative=told["negative_lr"],
    )
    yield from _caveats(screening)
    if screening.project.source.evaluation_set is None:
        yield _("Each fold's own tree flagged about the same share of its rows as the rule does.")


def _caveats(screening: Screening) -> Iterator[str]:
    yield _("Intervals are Wilson's for shares, and on the log scale for likelihood ratios.")
    if screening.project.tree.node_value.weighing:
        yield _("The measures are weighted, and the counts are not.")
