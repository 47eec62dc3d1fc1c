"""What the Segments page says about all the segments together."""

import numpy as np

from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.deck import filter_note
from cartstudio.wording.finding import headline, leak_sentence
from cartstudio.wording.lists import answer, listing
from cartstudio.wording.names import row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import ranking_note

_MOST_ANSWERS = 4


def segments_headline(project: Project) -> str:
    segments = project.segments
    score = project.assessment.score
    if len(segments) == 1 or (score and score.is_chance):
        return headline(project)
    if (top := project.assessment.top_segments) is not None:
        return words_for(project.tree).acting(project, top).headline()
    words = words_for(project.tree)
    has_rows = segments.rows > 0
    leaves = segments.leaves[has_rows]
    if segments.is_ranked:
        return ngettext(
            "Across {count} segment, the {measure} runs from {highest} down to {lowest}",
            "Across {count} segments, the {measure} runs from {highest} down to {lowest}",
            len(segments),
            measure=words.measure_name(segments.wanted),
            highest=words.measure_at(leaves[segments.values[has_rows].argmax()], segments.wanted),
            lowest=words.measure_at(leaves[segments.values[has_rows].argmin()], segments.wanted),
        )
    firsts = np.unique(project.tree.node_value.prediction[leaves], return_index=True)[1]
    answers = [answer(words.answer(leaf)) for leaf in leaves[np.sort(firsts)].tolist()]
    return ngettext(
        "The tree sorts {rows} into {count} segment, which answers {answers}",
        "The tree sorts {rows} into {count} segments, which answer {answers}",
        len(segments),
        rows=row_words(project).counted(project.tree.rows[0]),
        answers=listing(answers, "or", _MOST_ANSWERS),
    )


def segments_note(project: Project) -> str:
    """Return the line under the headline. What matters most comes first."""
    segments = project.segments
    weighing = words_for(project.tree).weighing_note()
    notes = [
        words_for(project.tree).segments_warning(segments),
        leak_sentence(project),
        filter_note(project),
        _("{note}.", note=weighing) if weighing else "",
        words_for(project.tree).bars_note(segments.wanted),
    ]
    roles = project.source.roles
    if roles.groups or roles.copies:
        notes.append(_("The ranges allow for rows that come in groups."))
    if not segments.is_ranked:
        notes.append(_("To rank the segments, choose a class to look for."))
    notes.append(ranking_note(segments))
    return " ".join(filter(None, notes))
