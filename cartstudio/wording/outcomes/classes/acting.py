"""The words for a cut-off that finds the rows of a class."""

from dataclasses import dataclass

from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import CutOff, Flagging
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.cut_off import (
    cut_off_label,
    cut_off_remarks,
    flagging_headline,
    flagging_sentences,
)
from cartstudio.wording.lists import quoted
from cartstudio.wording.methods import plain_number
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import decimal, percent
from cartstudio.wording.outcomes.acting import ActingWords, BigFigure, Prices
from cartstudio.wording.outcomes.classes.headlines import ClassHeadlines
from cartstudio.wording.profit import (
    gain_definition,
    money_sentences,
    profit_sentence,
    stop_sentence,
)
from cartstudio.wording.screening import rule_sentence
from cartstudio.wording.segments import segment_subject


@dataclass(frozen=True, eq=False)
class HitActing(ActingWords):
    project: Project
    top: Flagging

    def headline(self) -> str:
        return _held(self.project, self.top)

    def figures(self) -> tuple[BigFigure, BigFigure]:
        catch = self.top.catch or self.top.training_catch
        answer = quoted(segment_subject(self.top.segments))
        taken = catch.hits + catch.false_alarms
        return (
            BigFigure(
                percent(catch.recall),
                _("of all {answer} found", answer=answer),
                _("Sensitivity, or recall"),
            ),
            BigFigure(
                percent(catch.hits / taken) if taken else "–",
                _("of them are {answer}", answer=answer),
                _("Positive predictive value, or precision"),
            ),
        )

    def remarks(self) -> list[str]:
        remarks = cut_off_remarks(self.project, self.top)
        if self.project.assessment.value_column:
            remarks.insert(0, _("Above: whole segments. Below: the call list, row by row."))
        return remarks

    def remarks_hint(self) -> str:
        return " ".join(flagging_sentences(self.top))

    def sentences(self) -> list[str]:
        return list(filter(None, [_reach(self.project, self.top), _profit(self.project, self.top)]))

    def paragraph(self) -> str:
        assessment = self.project.assessment
        review = Review.of(self.project) if assessment.gains and assessment.score else None
        sentences = flagging_sentences(self.top, review)
        return " ".join([flagging_headline(self.top), *sentences, *money_sentences(self.project)])

    def aim(self, label: str) -> str:
        return _aim(self.top.cut_off, segment_subject(self.top.segments))

    def method(self, label: str) -> list[str]:
        top = self.top
        if not top.count:
            return [self.aim(label), _("It flags no rows.")]
        flags = ngettext(
            "It flags the {count} leaf with the highest probability of {answer}: {rows} ({share}).",
            "It flags the {count} leaves with the highest probability of {answer}: {rows} "
            "({share}).",
            top.count,
            answer=segment_subject(top.segments),
            rows=ngettext("{count} training row", "{count} training rows", top.rows),
            share=percent(top.share),
        )
        return [self.aim(label), flags, rule_sentence(top)]

    def profit(self) -> str:
        return profit_sentence(self.top.profit)

    def prices(self) -> Prices:
        about = _(
            "A hit is a row that you act on and that really is {answer}. Give what one is worth, "
            "or choose a column with each row's own value. If one call in five wins that value, "
            "the rate of success is 20%. Every row that you act on costs a contact.",
            answer=quoted(segment_subject(self.top.segments)),
        )
        return Prices(about, _("Value of a hit"), 100, has_rate=True)

    def prices_hint(self) -> str:
        return _("What each hit is worth, and what a contact costs")

    def chart(self) -> None:
        return None

    def summary(self) -> dict[str, object]:
        return {}


def _wanted_cases(segments: Segments) -> str:
    """The rows of the class that is looked for, as they are named after a share."""
    assert segments.wanted is not None
    return ClassHeadlines(segments.tree, segments.wanted).cases(segments.wanted)


def _held(project: Project, top: Flagging) -> str:
    """The share that is found is the one beside the list, which comes from unseen rows."""
    if top.count == 0 and top.cut_off.by == "chance":
        return _("No segment has so high a chance")
    if top.count == 0:
        return _("No segment pays for its contacts")
    catch = top.catch or top.training_catch
    places = {
        "rows": row_words(project).counted(top.rows),
        "share": percent(top.share),
        "found": percent(catch.recall),
        "cases": _wanted_cases(top.segments),
    }
    if top.catch is None:
        return ngettext(
            "The top segment holds {rows} ({share}) and, in training, {found} of {cases}",
            "The top {count} segments hold {rows} ({share}) and, in training, {found} of {cases}",
            top.count,
            **places,
        )
    return ngettext(
        "The top segment holds {rows} ({share}), and can be expected to find {found} of {cases}",
        "The top {count} segments hold {rows} ({share}), and can be expected to find {found} of "
        "{cases}",
        top.count,
        **places,
    )


def _reach(project: Project, top: Flagging) -> str:
    if top.count == 0:
        return flagging_headline(top)
    rows = row_words(project)
    catch = top.catch or top.training_catch
    where = _("on the training rows, which flatter the tree")
    if top.catch and (score := project.assessment.score):
        follows_priors = project.assessment.score_follows_priors
        where = Where(score.basis, follows_priors, score.is_weighted).closing_for(rows)
    held = ngettext(
        "The top segment holds {rows} ({share}).",
        "The top {count} segments hold {rows} ({share}).",
        top.count,
        rows=rows.counted(top.rows),
        share=percent(top.share),
    )
    places = {"found": percent(catch.recall), "cases": _wanted_cases(top.segments), "where": where}
    lift = round(catch.recall / catch.flagged, 1) if catch.flagged else 0
    finds = _("Reaching them finds {found} of {cases} {where}.", **places)
    if lift > 1:
        finds = _(
            "Reaching them finds {found} of {cases} {where}: {lift} times as many as a random "
            "pick.",
            lift=decimal(lift, 1),
            **places,
        )
    return f"{held} {finds}"


def _profit(project: Project, top: Flagging) -> str:
    """Where each row has its own value, the profit is that of a list ranked by expected gain."""
    if curve := project.assessment.profit_curve:
        return stop_sentence(curve)
    return profit_sentence(top.profit) if top.count else ""


def _aim(cut_off: CutOff, name: str) -> str:
    if cut_off.by == "recall":
        share = plain_number(cut_off.amount * 100, 3)
        return _(
            "A cut-off was set to find at least {number}% of all {answer}.",
            number=share,
            answer=name,
        )
    if cut_off.by == "chance":
        return _(
            "A cut-off was set at a probability of {answer} of at least {number}%.",
            number=plain_number(cut_off.amount * 100, 3),
            answer=name,
        )
    if cut_off.by == "profit" and cut_off.value_column:
        aim = _("A cut-off was set for the most expected profit.")
        return f"{aim} {gain_definition(cut_off)}"
    if cut_off.by == "profit":
        return _(
            "A cut-off was set for the most profit, at {value} for a hit and {cost} for a contact.",
            value=plain_number((cut_off.value or 0) * cut_off.success),
            cost=plain_number(cut_off.cost or 0),
        )
    return _("A cut-off was set to flag about {rows}.", rows=cut_off_label(cut_off))
