"""What the Check page says about how far a tree can be trusted."""

from cartstudio.project.state import Project
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.deck import filter_note
from cartstudio.wording.finding import is_too_small_to_check, leak_sentence
from cartstudio.wording.lists import in_sentence
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.scores import readability_note
from cartstudio.wording.settings import how_rows_count


def verdict(project: Project) -> tuple[str, str]:
    """Return the sentence that the page leads with, and the line under it."""
    title, detail = _verdict(project)
    caution = words_for(project.tree).segments_warning(project.segments)
    return title, " ".join(filter(None, [caution, detail, filter_note(project)]))


def score_notes(project: Project) -> list[str]:
    """Say what a careful reader should know beside the figures. The project must have rows."""
    assessment = project.assessment
    notes = [readability_note(project), words_for(project.tree).training_fit(assessment)]
    if assessment.score_follows_priors:
        notes.append(_("All percentages and charts here follow your class shares; counts do not."))
    elif assessment.score and assessment.score.is_weighted:
        notes.append(_("All percentages and charts here go by weight; counts do not."))
    notes += map(str, project.grown.test_rows.notices)
    return list(filter(None, [*notes, *how_rows_count(project.source.roles)]))


def _verdict(project: Project) -> tuple[str, str]:
    tree = project.tree
    score = project.assessment.score
    rows = row_words(project)
    if is_too_small_to_check(project):
        title = _("With {rows}, the table is too small to check", rows=rows.counted(tree.rows[0]))
        if score is None:
            return title, _("The tree describes these rows, and may not hold for others.")
        return title, _("The tree describes these rows. Any figure below could well be luck.")
    if score is None and project.is_edited:
        return (
            _("The tree has no score, because you edited it"),
            _("Test it on another file, or hold out some rows and then make your edits again."),
        )
    if score is None:
        return _("The tree has not been checked {where}", where=rows.unseen), ""
    where = Where.of(score, project.assessment)
    say = words_for(tree).headlines(project.looking_for)
    checked = say.checked(score, where.closing_for(rows))
    if tree.leaf_count == 1:
        return say.only_guessing(), checked
    if leak := leak_sentence(project):
        return _("The score may be too good to be true"), " ".join([leak, checked])
    if score.is_chance:
        return say.no_better_than_chance(), checked
    return say.verdict(score, where.closing_for(rows)), _how_checked(project)


def _how_checked(project: Project) -> str:
    score = project.assessment.score
    assert score is not None
    rows = row_words(project).counted(score.rows)
    latest = project.source.roles.latest or project.source.roles.clock
    if score.basis == "test file":  # Not translated: this is a key.
        return _("It was tested on {rows} from another file.", rows=rows)
    if score.basis == "measuring-half":  # Not translated: this is a key.
        return _(
            "The tree was tested on {rows}, which neither chose nor ranked the segments.", rows=rows
        )
    if latest and score.basis != "later-rows":
        return _(
            "It was grown on earlier rows, and tested on the latest by {column} ({rows}).",
            column=in_sentence(column_name(project.tree, latest)),
            rows=rows,
        )
    if latest:
        return _(
            "It was scored on later rows than it was grown on, going by {column} ({rows}).",
            column=in_sentence(column_name(project.tree, latest)),
            rows=rows,
        )
    if score.basis == "held-out rows":  # Not translated: this is a key.
        return _("It was tested on {rows} that had no part in growing it.", rows=rows)
    return ngettext(
        "{count} row was answered by a tree of this size that was grown without it.",
        "Each of {count} rows was answered by a tree of this size that was grown without it.",
        score.rows,
    )
