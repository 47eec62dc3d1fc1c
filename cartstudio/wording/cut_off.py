"""What a cut-off flags, finds and misses, in words."""

import numpy as np

from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import Catch, CutOff, Flagging
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.figures import figure_cells
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import percent, with_decimal_mark
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.profit import profit_sentence
from cartstudio.wording.segments import segment_subject


def cut_off_label(cut_off: CutOff) -> str:
    """Say what the user asked for, such as `15% of rows`."""
    if cut_off.by == "profit":
        return _("most profitable")
    if cut_off.by == "rows":
        return ngettext("{count} row", "{count} rows", int(cut_off.amount))
    digits = np.format_float_positional(cut_off.amount * 100, 3, fractional=False, trim="-")
    if cut_off.by == "share":
        return _("{number}% of rows", number=with_decimal_mark(digits))
    if cut_off.by == "chance":
        return _("chance at least {number}%", number=with_decimal_mark(digits))
    return _("find at least {number}%", number=with_decimal_mark(digits))


def cut_off_text(project: Project) -> str:
    """Return a paragraph on the project's cut-off, with intervals where unseen rows give them."""
    assessment = project.assessment
    assert assessment.flagging is not None
    return words_for(project.tree).acting(project, assessment.flagging).paragraph()


def flagging_headline(flagging: Flagging) -> str:
    if flagging.count == 0 and flagging.cut_off.by == "chance":
        highest = percent(flagging.segments.chances[0])
        return _("Flags no rows, as the highest chance is {chance}.", chance=highest)
    if flagging.count == 0:
        return _("Flags no rows, as no segment pays for its contacts.")
    share = percent(flagging.share)
    weighing = flagging.segments.tree.node_value.weighing
    if weighing == "priors":
        share = _("{share} by your class shares", share=share)
    elif weighing:
        share = _("{share} by weight", share=share)
    rows = ngettext("{count} row", "{count} rows", flagging.rows)
    if flagging.count == 1:
        return _("Flags segment 1: {rows} ({share}).", rows=rows, share=share)
    last = flagging.count
    return _("Flags segments 1 to {last}: {rows} ({share}).", last=last, rows=rows, share=share)


def flagging_phrases(flagging: Flagging, catch: Catch, where: Where) -> tuple[str, str]:
    """Say what the cut-off finds and its accuracy, for the line that sums up a tree."""
    headline = _(
        "{where}, the cut-off ({cut_off}) flags {flagged} and finds {found} of all {answer}",
        where=where.opening,
        cut_off=cut_off_label(flagging.cut_off),
        flagged=percent(catch.flagged),
        found=percent(catch.recall),
        answer=segment_subject(flagging.segments),
    )
    shares = {"right": percent(catch.accuracy), "baseline": percent(catch.baseline)}
    if catch.prevalence > 0.5:
        return headline, _("{right} right; flagging every row would get {baseline}", **shares)
    return headline, _("{right} right; flagging no row would get {baseline}", **shares)


def flagging_sentences(flagging: Flagging, review: Review | None = None) -> list[str]:
    """Return the sentences that follow the headline.

    A review of the project adds their intervals.
    """
    catch = flagging.catch
    if flagging.count == 0:
        return []
    answer = segment_subject(flagging.segments)
    if catch is None:
        return [
            _(
                "On the training rows, which flatter it, that finds {found} of all {answer}.",
                found=percent(flagging.training_catch.recall),
                answer=answer,
            )
        ]
    cells = figure_cells(review) if review else {}

    def told(key: str, share: float) -> str:
        return "{} ({})".format(*cells[key][2:]) if key in cells else percent(share)

    score = review.project.assessment.score if review else None
    # Not translated: this is a key.
    is_test_file = score is not None and score.basis == "test file"
    sentences = [
        profit_sentence(flagging.profit),
        _finds(flagging, catch, told("sensitivity", catch.recall), is_test_file),
        _inside(flagging),
    ]
    if catch.flagged:
        sentences.append(
            _(
                "Of those flagged, {right} are {answer}. Of the rows that are not {answer}, "
                "{passed} are left alone.",
                right=told("ppv", catch.hits / (catch.hits + catch.false_alarms)),
                answer=answer,
                passed=told("specificity", catch.passed / (catch.passed + catch.false_alarms)),
            )
        )
    return list(filter(None, sentences))


def cut_off_remarks(project: Project, flagging: Flagging) -> list[str]:
    """Short sentences to stand under the figures of a cut-off, or of one that is only suggested."""
    catch = flagging.catch
    score = project.assessment.score
    if catch is None or score is None:
        remarks = [_("These are from the training rows, which flatter the tree.")]
    else:
        where = Where.of(score, project.assessment)
        rows = where.closing_for(row_words(project))
        remarks = [_("The shares were measured {where}.", where=rows)]
        if flagging.gains and flagging.gains.is_by_segment:
            share = percent(catch.flagged)
            remarks.append(_("It flags {share} of those.", share=share))
    if project.cut_off is None:
        return [*remarks, _("This is a suggestion, as no cut-off is set yet.")]
    return list(filter(None, [*remarks, _inside(flagging)]))


def _finds(flagging: Flagging, catch: Catch, found: str, is_test_file: bool) -> str:
    places = {
        "where": _("On the test file") if is_test_file else _("On rows it had not seen"),
        "found": found,
        "answer": segment_subject(flagging.segments),
        "missed": percent(1 - catch.recall),
    }
    # Rows that test the tree itself may fall into these segments more or less often.
    flagged = percent(catch.flagged)
    if flagging.gains and flagging.gains.is_by_segment and flagged != percent(flagging.share):
        return _(
            "{where}, that flags {flagged} of rows, finds {found} of all {answer} and misses "
            "{missed}.",
            flagged=flagged,
            **places,
        )
    return _("{where}, that finds {found} of all {answer} and misses {missed}.", **places)


def _across_the_line(flagging: Flagging) -> str:
    """Return a remark on a segment whose counted share and whose chance lie on two sides of the
    cut.
    """
    segments = flagging.segments
    is_above = segments.values.round(9) >= flagging.cut_off.amount
    differs = (is_above != (np.arange(len(segments)) < flagging.count)) & (segments.rows > 0)
    if not differs.any():
        return ""
    at = int(differs.argmax())
    return _(
        "Segment {rank} counted {share}, but its chance on new rows is {chance}.",
        rank=str(at + 1),
        share=percent(segments.values[at], 1),
        chance=percent(segments.chances[at], 1),
    )


def _inside(flagging: Flagging) -> str:
    """Return a remark on a cut that was asked for well inside a segment."""
    if flagging.cut_off.by == "recall" and flagging.share == 1 and len(flagging.segments) > 1:
        return _("Only flagging every row finds that many; a larger tree may do better.")
    if flagging.cut_off.by == "chance":
        return _across_the_line(flagging)
    if (split := flagging.split_segment) is None:
        return ""
    rank, found = split
    return _(
        "Exactly {cut_off} would split segment {rank}, whose rows tie, and find about {found}.",
        cut_off=cut_off_label(flagging.cut_off),
        rank=rank,
        found=percent(found),
    )
