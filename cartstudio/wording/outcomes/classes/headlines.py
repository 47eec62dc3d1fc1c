"""The sentences that sum up a tree of classes."""

import numpy as np

from cartstudio.data import hints
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.class_scores import ClassScore, training_share
from cartstudio.tree.evaluation.scores import TOP_SHARE, Score
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import answer, in_sentence, listing, named, one_word, quoted
from cartstudio.wording.names import column_name, target_name
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes.headlines import Headlines, unlike_percents
from cartstudio.wording.values import (
    asks_yes_or_no,
    class_label,
    introduced_name,
    sought_in_words,
)

_RARE = 1 / 3  # A class is rare under this share of the rows.
_LARGE_TABLE = 1000  # From this many rows, it makes sense to work through the likeliest of them.
_EASY_GUESS = 0.9  # Where guessing is right this often, "99% right" would flatter a tree.
_TELLS_APART = 0.85  # A tree that is right this often can be said to tell the classes apart.
_MOST_NAMED = 3  # This applies to the classes and to the columns in a sentence.


class ClassHeadlines(Headlines):
    """A node is told by its share of the `focus` or, without one, of the class that it predicts."""

    def __init__(self, tree: Tree, focus: int | None) -> None:
        super().__init__(tree)
        self.focus = focus
        self.value = tree.class_value
        # Unquoted, "Is canceled is Yes" has two verbs.
        if asks_yes_or_no(tree.schema.target) and " " in self.target:
            self.target = named(target_name(tree))

    def separation(self, score: Score | None) -> str:
        tree = self.tree
        assert score is None or isinstance(score, ClassScore)
        right = training_share(tree) if score is None else score.right
        answered = np.unique(self.value.prediction[tree.leaves])
        has_every_class = len(answered) == len(self.value.classes)
        # Where one class has most of the rows, the tree must also be well ahead of guessing it.
        needed = max(_TELLS_APART, (1 + self.value.shares(0).max()) / 2)
        if self.focus is not None or not has_every_class or right < needed:
            return ""
        used = [column_name(tree, tree.schema.columns[at].name) for at in tree.ranked_columns]
        splits = tree.size - tree.leaf_count
        places = {
            "columns": listing(list(map(in_sentence, used)), most=_MOST_NAMED),
            "questions": ngettext("in {count} question", "in {count} questions", splits),
        }
        target = self.tree.schema.target
        names = [answer(class_label(target, at)) for at in range(len(target.classes))]
        if len(names) > _MOST_NAMED or not all(map(_speaks_for_itself, self.value.classes)):
            return ngettext(
                "{columns} predicts {target}, {questions}",
                "{columns} predict {target}, {questions}",
                len(used),
                target=self.target,
                **places,
            )
        if len(names) > 2:
            return ngettext(
                "{columns} tells {classes} apart, {questions}",
                "{columns} tell {classes} apart, {questions}",
                len(used),
                classes=listing(names),
                **places,
            )
        return ngettext(
            "{columns} tells {one} from {other}, {questions}",
            "{columns} tell {one} from {other}, {questions}",
            len(used),
            one=names[0],
            other=names[1],
            **places,
        )

    def excess(self, nodes: Ints) -> Floats:
        told = self.value.prediction[nodes] if self.focus is None else self.focus
        above = self.value.shares(nodes) - self.value.shares(0)
        return np.asarray(above[np.arange(len(nodes)), told])

    def contrast(self, node: int, conditions: str) -> str:
        told = self._told(node)
        shares = self.value.shares(node)[told], self.value.shares(0)[told]
        share, overall = unlike_percents(*shares)
        places = {"column": self.target, "conditions": conditions, "overall": overall}
        if self._is_event(told):
            return _(
                "{column} is {share} where {conditions}, against {overall} overall",
                share=share,
                **places,
            )
        return _(
            "{column} is {answer} in {share} of cases where {conditions}, against {overall} "
            "overall",
            answer=self._name(told),
            share=share,
            **places,
        )

    def overall(self) -> str:
        told = self._told(0)
        return _(
            "{column} is {answer} in {share} of cases, and the tree asks no question",
            column=self.target,
            answer=self._name(told),
            share=percent(self.value.shares(0)[told]),
        )

    def checked(self, score: Score, where: str) -> str:
        assert isinstance(score, ClassScore)
        if ranking := self._ranking(score, where):
            return ranking
        places = {
            "right": percent(score.right),
            "where": where,
            "answer": self._name(score.commonest),
            "baseline": percent(score.baseline),
        }
        if score.baseline >= _EASY_GUESS or score.right <= score.baseline:
            accuracy = _(
                "Always answering {answer} would get {baseline} right; the tree gets {right} "
                "{where}.",
                **places,
            )
        else:
            accuracy = _(
                "{right} right {where}; always answering {answer} would get {baseline}.", **places
            )
        if score.rarest_found is None:
            return accuracy
        found = {"share": percent(score.rarest_found), "cases": self.cases(score.rarest)}
        return " ".join([accuracy, _("It finds {share} of {cases}.", **found)])

    def verdict(self, score: Score, where: str) -> str:
        assert isinstance(score, ClassScore)
        wanted = score.looking_for
        is_hard_to_beat = score.baseline >= _EASY_GUESS or score.right <= score.baseline
        if wanted is not None and score.top_recall is not None and score.auc is not None:
            is_rare = self.value.shares(0)[wanted] < _RARE
            if is_rare and self.tree.rows[0] >= _LARGE_TABLE:
                return _(
                    "The likeliest {top} hold {share} of {cases} {where}, against {top} for a "
                    "random pick",
                    top=percent(TOP_SHARE),
                    share=percent(score.top_recall),
                    cases=self.cases(wanted),
                    where=where,
                )
            if is_hard_to_beat:
                return _(
                    "The tree ranks a case of {answer} above another case {share} of the time "
                    "{where}, against {half} for a guess",
                    answer=self.target if self._is_event(wanted) else self._name(wanted),
                    share=percent(score.auc),
                    where=where,
                    half=percent(0.5),
                )
        places = {
            "right": percent(score.right),
            "where": where,
            "answer": self._name(score.commonest),
            "baseline": percent(score.baseline),
        }
        if is_hard_to_beat:
            return _(
                "Always answering {answer} would get {baseline} right, and the tree gets {right} "
                "{where}",
                **places,
            )
        return _(
            "The tree is {right} right {where}, against {baseline} for always answering {answer}",
            **places,
        )

    def goes_by_rank(self, score: Score) -> bool:
        assert isinstance(score, ClassScore)
        return bool(self._ranking(score, ""))

    def _ranking(self, score: ClassScore, where: str) -> str:
        """How well the tree ranks a rare class, where that says more than how often it is right."""
        wanted = score.looking_for
        if wanted is None or score.top_recall is None or score.auc is None:
            return ""
        if score.is_chance or self.value.shares(0)[wanted] >= _RARE:
            return ""
        if self.tree.rows[0] >= _LARGE_TABLE:
            return _(
                "The likeliest {top} hold {share} of {cases}, {where}.",
                top=percent(TOP_SHARE),
                share=percent(score.top_recall),
                cases=self.cases(wanted),
                where=where,
            )
        if score.baseline < _EASY_GUESS:
            return ""
        return _(
            "It ranks a case of {answer} above another case {share} of the time {where}; a guess "
            "would get {half}.",
            answer=self.target if self._is_event(wanted) else self._name(wanted),
            share=percent(score.auc),
            where=where,
            half=percent(0.5),
        )

    def _told(self, node: int) -> int:
        return int(self.value.prediction[node]) if self.focus is None else self.focus

    def _name(self, number: int) -> str:
        """A class after "is". A number takes quotes, as `is 1 in 60%` would read as odds."""
        name = class_label(self.tree.schema.target, number)
        if self.value.classes == ("0", "1"):
            return one_word(introduced_name(self.tree.schema.target, number))
        return quoted(name, len(name)) if " " in name or not name[:1].isalpha() else one_word(name)

    def _is_event(self, number: int) -> bool:
        """Return whether the target's own name can stand for the class, as Churn can for its
        Yes.
        """
        is_yes = self.value.classes[number].lower() in hints.words("answers.yes")
        is_rate = self.target.lower() in hints.words("names.rates")
        return is_yes and is_rate and len(self.value.classes) == 2

    def cases(self, number: int) -> str:
        """Return the rows of one class, as they are named after a share: `48% of all Churn`."""
        if self._is_event(number):
            # Translators: this is the name of an event, as in "48% of all Churn".
            return _("all {event}", event=self.target)
        sought = sought_in_words(self.tree.schema.target, number, self._name(number))
        places = {"column": self.target, "answer": sought}
        return _("the cases where {column} is {answer}", **places)


def _speaks_for_itself(name: str) -> bool:
    """Return whether a class means something without its column's name, as `circle` does and
    `no` not.
    """
    answers = (*hints.words("answers.yes"), *hints.words("answers.no"))
    return name[:1].isalpha() and 1 < len(name) <= 20 and name.lower() not in answers
