"""What is said of a file that was classified, made into a call list or used for a check."""

from collections import Counter

import numpy as np

from cartstudio.data.preparing.periods import Clause, clauses_of, stated_whole
from cartstudio.project.checking import Checked
from cartstudio.project.new_row_filter import FilteredRows
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.drift import DriftReport
from cartstudio.wording.lists import listing, named, quoted
from cartstudio.wording.movement import MovementWords
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import ranking_note
from cartstudio.wording.steps import filter_text

_MOST_ANSWERS = 4


def scoring_headline(
    project: Project, leaves: Ints, is_inside: Flags | None, gains: Floats | None = None
) -> str:
    """Say what the tree makes of some rows.

    Those outside its filter are counted, but never picked.
    """
    tree = project.tree
    segments = project.segments
    words = words_for(tree)
    rows = row_words(project).counted(len(leaves))
    if gains is not None:
        return ngettext(
            "{count} of {rows} is expected to pay for its contact",
            "{count} of {rows} are expected to pay for their contact",
            int(np.count_nonzero((gains if is_inside is None else gains[is_inside]) > 0)),
            rows=rows,
        )
    reached = np.bincount(leaves if is_inside is None else leaves[is_inside], minlength=tree.size)
    if flagging := project.assessment.flagging:
        count = int(reached[flagging.is_flagged].sum())
        return _("The flagged segments hold {count} of {rows}", count=count, rows=rows)
    if tree.leaf_count == 1 or not reached.any():
        return _("The tree has no way to tell {rows} apart", rows=rows)
    in_order = segments.leaves[reached[segments.leaves] > 0].tolist()
    answers = Counter[str]()
    for leaf in in_order if tree.outcome.is_right_or_wrong else []:
        answers[words.answer(leaf)] += int(reached[leaf])
    if len(answers) > 1 or not segments.is_ranked:
        counts = list(answers.items()) if segments.is_ranked else answers.most_common()
        return _("Of {rows}, the tree classifies {answers}", rows=rows, answers=_counted(counts))
    return ngettext(
        "{count} of {rows} ranks highest, in a segment whose {measure} is {value}",
        "{count} of {rows} rank highest, in a segment whose {measure} is {value}",
        reached[in_order[0]],
        rows=rows,
        measure=words.measure_name(segments.wanted),
        value=words.measure_at(in_order[0], segments.wanted),
    )


def _counted(answers: list[tuple[str, int]]) -> str:
    items = [
        # Translators: this is an item of the list in "Of 344 rows, the tree classifies …".
        _("{count} as {answer}", count=count, answer=quoted(answer))
        for answer, count in answers
    ]
    if len(items) > _MOST_ANSWERS:
        rest = sum(count for _answer, count in answers[_MOST_ANSWERS - 1 :])
        items[_MOST_ANSWERS - 1 :] = [_("{count} as something else", count=rest)]
    return listing(items)


def classifying_summary(
    project: Project,
    filtered: FilteredRows,
    score: Score | None,
    steered: int,
    flagged: int | None,
) -> str:
    """`steered` rows met a blank or unseen value. `flagged` is None without a cut-off."""
    words = words_for(project.tree)
    rows = len(filtered.table.frame)
    sentences = [words.answered(rows)]
    if steered:
        sentences.append(
            ngettext(
                "{count} of them was steered by a blank or unseen value.",
                "{count} of them were steered by a blank or unseen value.",
                steered,
            )
        )
    if score is not None:
        sentences.append(words.score_on_file(score))
        if project.tree.schema.loss.has_priors:
            sentences.append(_("That is by your class shares."))
        elif score.is_weighted:
            sentences.append(_("That is by weight."))
    if filtered.outside:
        sentences.append(_outside(filtered, is_scored=score is not None))
    sentences += _filter_notes(project, filtered)
    if flagged is not None:
        places = {"count": flagged, "share": percent(flagged / max(rows - filtered.outside, 1))}
        if filtered.outside:
            sentences.append(_("The cut-off flags {count} ({share} of those inside).", **places))
        else:
            sentences.append(_("The cut-off flags {count} ({share}).", **places))
    return " ".join(sentences)


def filter_account(rows: int, listed: int, inside: int) -> str:
    """Says what a list does with the rows outside the tree's filter, if there are any."""
    if inside == rows:
        return ""
    if listed == rows:
        return _("Rows outside the tree's filter come last.")
    return _("Rows outside the tree's filter are left out.")


def call_list_account(segments: Segments, rows: int, listed: int, inside: Ints, kept: Ints) -> str:
    """Says how many of a file's rows are listed, and where that splits a segment.

    `inside` and `kept` count each segment's rows that pass the filter, and those on the list.
    """
    sentences = [
        ngettext(
            "Kept {kept} of {count} row, with the highest {measure} first.",
            "Kept {kept} of {count} rows, with the highest {measure} first.",
            rows,
            kept=listed,
            measure=words_for(segments.tree).measure_name(segments.wanted),
        )
    ]
    sentences += filter(
        None, [ranking_note(segments), filter_account(rows, listed, int(inside.sum()))]
    )
    for at in np.flatnonzero((kept > 0) & (kept < inside)).tolist():
        sentences.append(
            ngettext(
                "The {rows} rows of segment {number} tie, so the first in the file was taken.",
                "The {rows} rows of segment {number} tie, so the first {count} in the file were "
                "taken.",
                kept[at],
                rows=inside[at],
                number=str(at + 1),
            )
        )
    return " ".join(sentences)


def check_notes(project: Project, checked: Checked) -> list[str]:
    """Say what a reader of a check's verdict should know of the rows that it rests on."""
    filtered = checked.filtered
    notes = []
    if filtered.outside:
        notes.append(
            ngettext(
                "The tree is for {filter}, so {count} other row is left out.",
                "The tree is for {filter}, so {count} other rows are left out.",
                filtered.outside,
                filter=clauses_text(filtered.applied),
            )
        )
    return [*notes, *_filter_notes(project, filtered), *map(str, checked.notes)]


def check_lines(project: Project, checked: Checked) -> list[str]:
    """Return a check as plain text, with the verdict first."""
    report = DriftReport.of(checked.drift)
    lines = [report.verdict, *check_notes(project, checked), ""]
    if checked.movement:
        lines += [*MovementWords(checked.movement, row_words(project)).lines(), ""]
    return [*lines, *report.lines()]


def clauses_text(clauses: list[Clause]) -> str:
    return filter_text(stated_whole(clauses))


def withheld_filter_note(project: Project) -> str:
    """Return a warning if the filter named single rows, which it cannot do in new ones.

    Else empty.
    """
    if filter_text(project.source.stated_filter) == clauses_text(clauses_of(project.source.scope)):
        return ""
    return _(
        "The tree was grown on {filter}. Withheld values, such as names, do not filter new rows, "
        "so anyone whom they left out of training is included here.",
        filter=filter_text(project.source.stated_filter),
    )


def _outside(filtered: FilteredRows, is_scored: bool) -> str:
    text = clauses_text(filtered.applied)
    if is_scored:
        return ngettext(
            "{count} row is outside the tree's filter ({filter}), so noted and not scored.",
            "{count} rows are outside the tree's filter ({filter}), so noted and not scored.",
            filtered.outside,
            filter=text,
        )
    return ngettext(
        "{count} row is outside the tree's filter ({filter}), so noted.",
        "{count} rows are outside the tree's filter ({filter}), so noted.",
        filtered.outside,
        filter=text,
    )


def _filter_notes(project: Project, filtered: FilteredRows) -> list[str]:
    """Return a note on each of training's conditions that was not applied to the file."""
    notes = [note] if (note := withheld_filter_note(project)) else []
    if filtered.periods:
        text = clauses_text(filtered.periods)
        notes.append(_("The tree was grown on {filter}; later rows are taken too.", filter=text))
    notes += [
        _(
            "The file lacks {column}, so rows outside the filter cannot be told.",
            column=named(source.name),
        )
        for _condition, source in filtered.lacking
    ]
    notes += [
        _(
            "The tree was grown on {filter}. This file has none, so that filter is set aside "
            "here, though SQL and the formula keep it. The tree may not suit these rows.",
            filter=clauses_text([clause]),
        )
        for clause in filtered.set_aside
    ]
    if filtered.unlike_outcomes:
        notes.append(
            ngettext(
                "The tree was grown on {filter}, so {count} other row is not scored.",
                "The tree was grown on {filter}, so {count} other rows are not scored.",
                filtered.unlike_outcomes,
                filter=clauses_text(filtered.on_outcome),
            )
        )
    return notes
