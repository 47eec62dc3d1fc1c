"""What the first slide says: the columns that matter most, the top segments, and their reach."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.explain.drivers import Driver, driving_columns
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _
from cartstudio.wording.checks import result_sentence
from cartstudio.wording.deck import filter_note
from cartstudio.wording.finding import failure_sentence, leak_sentence
from cartstudio.wording.lists import in_sentence, shorten
from cartstudio.wording.names import column_name, row_words, target_name
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.own_words import table_title
from cartstudio.wording.report import data_lines
from cartstudio.wording.rules import clause_for, condition_text
from cartstudio.wording.segments import segment_chips
from cartstudio.wording.values import class_name, share_of_class

_MOST_COLUMNS = 3
_MOST_CARDS = 3
_MOST_VALUES = 4
_LONGEST_CLASS = 22
_RARE = 0.05  # This is a share of all the rows.


class Bar(NamedTuple):
    label: str
    size: float
    text: str
    answer: int | None  # This is the bar's own class, where no class is looked for.
    mix: list[float]  # The bar is divided into these shares of the classes, if there are any.


class ColumnBars(NamedTuple):
    name: str
    among: str  # It says which rows the bars are of, unless they are of all.
    bars: list[Bar]


class Card(NamedTuple):
    leaf: int
    name: str
    figure: str
    answer: str  # This is the class that the figure is of, where none is looked for.
    rows: str
    conditions: list[tuple[str, str]]  # Each is a column's name and its values.
    is_taken: bool  # The sentence under the cards counts this one.
    mix: list[float]  # These are the shares of all the classes, if they replace the one figure.


@dataclass(frozen=True)
class Action:
    """The segments to start with, and what they come to."""

    heading: str
    cards: list[Card]
    reach: str


def column_bars(project: Project) -> list[ColumnBars]:
    tree = project.tree
    model = project.source.model
    drivers = (
        Driver.of_rows(tree, at, model.data, model.training, project.segments.wanted)
        if model
        else Driver.of_split(tree, at)
        for at in driving_columns(tree)
    )
    telling = (driver for driver in drivers if len(driver.groups) > 1)
    return [_bars(project.segments, driver) for driver in islice(telling, _MOST_COLUMNS)]


def _bars(segments: Segments, driver: Driver) -> ColumnBars:
    tree = segments.tree
    column = tree.schema.columns[driver.column]
    sizes = driver.value.measure(driver.nodes, segments.wanted).tolist()
    bars = []
    for group, node, size in zip(driver.groups, driver.nodes, sizes, strict=True):
        label = clause_for(tree, driver.column, group, _MOST_VALUES, is_bare=True).text
        text = words_for(tree).measure_at(node, segments.wanted, driver.value)
        if _is_rare(segments):
            text = words_for(tree).fine_measure(size)
        answer = None if segments.is_ranked else int(driver.value.prediction[node])
        mix = [] if segments.is_ranked else driver.value.mix(node)
        if answer is not None:
            name = shorten(class_name(tree.schema.target, answer), _LONGEST_CLASS)
            text = name if mix else share_of_class(text, name)
        bars.append(Bar(label, 1.0 if mix else size, text, answer, mix))
    if column.kind == "category" and segments.is_ranked:  # Its values have no order of their own.
        bars.sort(key=lambda bar: -bar.size)
    among = condition_text(tree, driver.among, _MOST_VALUES)
    where = _("where {condition}", condition=among) if among else ""
    return ColumnBars(column_name(tree, column.name), where, bars)


def _is_rare(segments: Segments) -> bool:
    """Return whether whole percentages would make bars on both sides of the overall share read
    alike.
    """
    return segments.wanted is not None and segments.overall < _RARE


def _is_doubtful(project: Project) -> bool:
    """Return whether it would be wrong to advise anybody on the strength of this tree."""
    score = project.assessment.score
    return project.tree.only_describes or bool(score and score.is_chance)


def bars_heading(project: Project) -> str:
    return _("What the tree asks about") if _is_doubtful(project) else _("What matters most")


def bars_caption(segments: Segments) -> str:
    """Say what the bars measure."""
    if not segments.is_ranked:
        return words_for(segments.tree).answer_caption()
    return words_for(segments.tree).measure_name(segments.wanted)


def overall_label(segments: Segments) -> str:
    words = words_for(segments.tree)
    written = words.fine_measure if _is_rare(segments) else words.measure
    return _("{figure} overall", figure=written(segments.overall))


def action(project: Project) -> Action:
    segments = project.segments
    if project.tree.leaf_count == 1:
        flagging = project.assessment.flagging
        more = data_lines(project)[1:]
        if flagging and len(segments) >= flagging.fewest_segments:
            more = words_for(project.tree).acting(project, flagging).sentences()
        told = " ".join([result_sentence(project), *more])
        return Action(_("The tree has no segments to tell apart"), [_card(project, 0, False)], told)
    if not segments.is_ranked:
        cards = [_card(project, at, True) for at in _largest_of_each_answer(segments)]
        return Action(_("The main segments"), cards, result_sentence(project))
    # The lowest segment is never one to start with.
    shown = np.flatnonzero(segments.rows)[:-1][:_MOST_CARDS].tolist()
    top = project.assessment.top_segments
    is_doubtful = _is_doubtful(project) or not shown
    cards = [
        _card(project, at, not is_doubtful and (top is None or at < top.count)) for at in shown
    ]
    if is_doubtful:
        return Action(_("The highest segments"), cards, result_sentence(project))
    if top is None:
        return Action(_("The highest segments"), cards, _together(project, shown))
    told = " ".join(words_for(project.tree).acting(project, top).sentences())
    return Action(_("Where to act first"), cards, told)


def deck_reach(project: Project) -> str:
    """Give the first slide's sentence on what its segments find, for the other slides to repeat.

    It is empty where that slide gives no such figure, or where a cut-off gives it everywhere."""
    top = project.assessment.top_segments
    if top is None or top.segments.wanted is None or project.assessment.flagging:
        return ""
    if not top.catch or _is_doubtful(project):
        return ""
    return " ".join(words_for(project.tree).acting(project, top).sentences())


def _largest_of_each_answer(segments: Segments) -> list[int]:
    """Return the places of the segments that get the most rows right, with one for each answer
    first.
    """
    order = np.argsort(-segments.weights * segments.values, kind="stable")
    order = order[segments.rows[order] > 0]
    answers = segments.tree.node_value.prediction[segments.leaves[order]]
    firsts = np.sort(np.unique(answers, return_index=True)[1])
    return list(dict.fromkeys([*order[firsts].tolist(), *order.tolist()]))[:_MOST_CARDS]


def _card(project: Project, at: int, is_taken: bool) -> Card:
    segments = project.segments
    words = words_for(project.tree)
    leaf = int(segments.leaves[at])
    answer = "" if segments.is_ranked else words.answer(leaf)
    rows = row_words(project).counted(segments.rows[at])
    conditions = segment_chips(segments, at, _MOST_VALUES)
    figure = words.measure_at(leaf, segments.wanted)
    if mix := [] if segments.is_ranked else project.tree.node_value.mix(leaf):
        figure = ""
    return Card(leaf, segments.names.get(at, ""), figure, answer, rows, conditions, is_taken, mix)


def _together(project: Project, shown: list[int]) -> str:
    segments = project.segments
    words = words_for(project.tree)
    caveats = project.tree.outcome.caveats(project.tree).values()
    if not all(marks[segments.leaves[shown]].all() for marks in caveats):
        return result_sentence(project)
    mean = float(np.average(segments.values[shown], weights=segments.weights[shown]))
    sentence = _(
        "These {rows} ({share}) have {measure}, against {overall} overall.",
        rows=row_words(project).counted(segments.rows[shown].sum()),
        share=percent(segments.rows_so_far[shown[-1]]),
        measure=words.measure_phrase(mean, segments.wanted),
        overall=words.measure(segments.overall),
    )
    if not segments.has_total:
        return sentence
    total = _("They make up {share} of the total.", share=percent(segments.found_so_far[shown[-1]]))
    return " ".join([sentence, total])


def answer_footnote(project: Project, fails_on: str = "") -> str:
    """A warning comes first, as the end of a long footnote is cut."""
    rows = row_words(project).counted(project.tree.rows[0])
    source = _("The tree was grown on {rows}.", rows=rows)
    if file := table_title(project.source.name):
        source = _("The tree was grown on {rows} in {file}.", rows=rows, file=file)
    weighing = words_for(project.tree).weighing_note()
    cause = words_for(project.tree).cause_note()
    notes = [
        failure_sentence(fails_on),
        leak_sentence(project),
        cause,
        filter_note(project),
        source,
    ]
    if project.tree.leaf_count > 1:
        usual = _(
            "The bars and segments describe them, and show what goes with {column}, not what "
            "causes it.",
            column=in_sentence(target_name(project.tree)),
        )
        notes += [_("{note}.", note=weighing) if weighing else "", "" if cause else usual]
    return " ".join(filter(None, notes))
