"""The titles and footnotes of the pages in a deck or a report."""

from cartstudio.project.state import Project
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.cut_off import flagging_headline
from cartstudio.wording.lists import in_sentence
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.scores import leak_warning
from cartstudio.wording.segments import ranking_note
from cartstudio.wording.steps import filter_text


def tree_slide_title(project: Project) -> str:
    tree = project.tree
    rows = row_words(project).counted(tree.rows[0])
    if tree.leaf_count == 1:
        return _("The tree keeps all {rows} together", rows=rows)
    return ngettext(
        "The tree sorts {rows} into {count} segment, starting with {column}",
        "The tree sorts {rows} into {count} segments, starting with {column}",
        tree.leaf_count,
        rows=rows,
        column=in_sentence(column_name(tree, tree.schema.columns[tree.column_at[0]].name)),
    )


def appendix_title(title: str, number: int = 1, count: int = 1) -> str:
    """Return the title of one of the `count` slides that a part of the appendix takes."""
    if count == 1:
        return _("Appendix: {title}", title=title)
    return _("Appendix: {title} ({number} of {count})", title=title, number=number, count=count)


def top_segments_title(segments: Segments, shown: int) -> str:
    if shown == len(segments):
        return segments_title(segments, 1, shown)
    places = {"shown": shown, "count": len(segments)}
    if not segments.is_ranked:
        return _("The largest {shown} of the {count} segments", **places)
    measure = words_for(segments.tree).measure_name(segments.wanted)
    return _(
        "The top {shown} of the {count} segments, by their {measure}", measure=measure, **places
    )


def segments_title(segments: Segments, first: int, last: int) -> str:
    """Return the title of a page that lists the segments of these ranks."""
    title = _("The rules")
    if segments.is_ranked:
        measure = words_for(segments.tree).measure_name(segments.wanted)
        title = _("Segments, by their {measure}", measure=measure)
    if (first, last) == (1, len(segments)):
        return title
    return _(
        "{title} ({first} to {last} of {count})",
        title=title,
        first=first,
        last=last,
        count=len(segments),
    )


def segments_footnote(project: Project) -> str:
    rows = row_words(project).counted(project.tree.rows[0])
    grown_on = _("The tree was grown on {rows}.", rows=rows)
    notes = [grown_on]
    notes.append(words_for(project.tree).segments_warning(project.segments))
    if weighing := words_for(project.tree).weighing_note():
        notes.append(f"{weighing}.")
    if flagging := project.assessment.flagging:  # What that finds is told on the first slide.
        notes.append(flagging_headline(flagging))
    return " ".join(filter(None, [*notes, ranking_note(project.segments)]))


def _charts_basis(project: Project) -> str:
    """Say which rows the charts are of. A treatment's tree has charts even without a score."""
    if (score := project.assessment.score) is None:
        unseen = row_words(project).unseen
        if project.is_edited:
            return _("Not checked {where} since you edited it.", where=unseen)
        return _("Not yet checked {where}.", where=unseen)
    return {
        "cross-validation": _("On rows it had not seen (cross-validation)."),
        "later-rows": _("On later rows than it had seen."),
        "held-out rows": _("On rows it had not seen (held-out rows)."),
        "measuring-half": _("On the half of the rows that neither chose nor ranked the segments."),
        "test file": _("On rows it had not seen (test file)."),
    }[score.basis]


def charts_footnote(project: Project) -> str:
    dashed = _("The dashed line is guessing.") if project.assessment.gains else ""
    few = (
        _("With so few rows, the tree only describes them.") if project.tree.only_describes else ""
    )
    return " ".join(filter(None, [_charts_basis(project), dashed, few, leak_warning(project)]))


def filter_note(project: Project) -> str:
    """Return a note on which rows a picture is of. It is empty if the tree has no filter."""
    rows = filter_text(project.source.stated_filter)
    return _("This covers {filter}.", filter=rows) if rows else ""
