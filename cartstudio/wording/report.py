"""The sentences that a report, the rules as text and a workbook give about a tree."""

from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.cut_off import cut_off_label, cut_off_text
from cartstudio.wording.lists import listing, set_apart
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.own_words import table_title
from cartstudio.wording.scores import readability_note, summary_line
from cartstudio.wording.settings import how_rows_count

_MOST_COLUMNS = 40


def rules_title(project: Project) -> str:
    target = project.tree.schema.target.name
    if file := table_title(project.source.name):
        return _("Rules for {column}, from {file}", column=target, file=file)
    return _("Rules for {column}", column=target)


def rule_mark(project: Project, leaf: int) -> str:
    """What follows a leaf's rule: its rank if there is a cut-off, and any name that it has."""
    rank = int(project.segments.ranks[leaf])
    name = project.segments.names.get(rank - 1, "")
    if (flagging := project.assessment.flagging) is None:
        return name
    if rank <= flagging.count:
        mark = _("segment {number}, flagged", number=str(rank))
    else:
        mark = _("segment {number}", number=str(rank))
    return f"{mark}: {name}" if name else mark


def data_lines(project: Project) -> list[str]:
    tree = project.tree
    rows = words_for(tree, row_words(project)).make_up(0)
    columns = listing(
        [set_apart(column_name(tree, column.name)) for column in tree.schema.columns],
        most=_MOST_COLUMNS,
    )
    grown = _("Grown on {rows}.", rows=rows)
    if file := table_title(project.source.name):
        grown = _("Grown on {file}, with {rows}.", file=file, rows=rows)
    return [grown, _("Columns it could use: {columns}.", columns=columns)]


def data_notes(project: Project) -> list[str]:
    """What was guessed, merged, left out or edited, as far as others may see it."""
    notes = list(map(str, project.source.shareable_notices(project.tree)))
    return [*notes, _("The tree was edited by hand.")] if project.is_edited else notes


def accuracy_lines(project: Project) -> list[str]:
    assessment = project.assessment
    lines = [
        summary_line(project),
        *filter(None, [readability_note(project)]),
        words_for(project.tree).training_fit(assessment),
    ]
    if assessment.flagging:
        label = cut_off_label(assessment.flagging.cut_off)
        lines.append(_("Cut-off, {cut_off}: {result}", cut_off=label, result=cut_off_text(project)))
    if project.tree.schema.loss.has_priors:
        lines.append(
            _(
                "Training accuracy and the leaves' shares go by your class shares; rows are as "
                "counted."
            )
        )
    return lines + how_rows_count(project.source.roles)


def confusion_notes(project: Project) -> list[str]:
    """Say how to read the confusion matrix that follows, where it differs from the score above."""
    assessment = project.assessment
    notes = []
    if assessment.flagging:
        notes.append(_("The table below goes by the tree's answers, not by the cut-off."))
    if assessment.score_follows_priors:
        notes.append(_("Below, “Calls right” goes by your class shares too."))
    elif assessment.score and assessment.score.is_weighted:
        notes.append(_("Below, the percentages go by weight, and the counts are rows."))
    return notes
