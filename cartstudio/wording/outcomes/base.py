"""What each kind of outcome must be able to say about a tree."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cartstudio.project.assessment import Assessment
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.names import ROW_WORDS, RowWords
from cartstudio.wording.numbers import percent, signed
from cartstudio.wording.outcomes.acting import ActingWords
from cartstudio.wording.outcomes.headlines import Headlines


class MethodTerms(NamedTuple):
    criterion: str  # This is what a split is chosen by.
    loss: str  # This is what the folds measure.
    tuning_loss: str  # This is what an automatic size is chosen by.


class OutcomeWords(ABC):
    """Where a method takes a `focus`, that is the number of the class that is looked for."""

    ignored_settings: tuple[str, ...] = ()  # These settings have no say for this kind of outcome.

    def __init__(self, tree: Tree, rows: RowWords = ROW_WORDS["row"]) -> None:
        self.tree = tree
        self._row_words = rows

    def counted(self, node: int) -> str:
        """Return the node's rows, as the project calls them: `120 customers`."""
        return self._row_words.counted(self.tree.rows[node])

    @property
    def _is_weighed(self) -> bool:
        return self.tree.node_value.weighing is not None

    def own_choices(self, setting: str) -> dict[str | None, str]:
        """Return the choices of a setting that go by another name for this kind of outcome."""
        return {}

    def range_end(self, value: float) -> str:
        """One end of a range that stands beside its figure."""
        return self.measure(value)

    def sample_in_terms(self) -> str:
        """The training rows, as the methods paragraph tells of them."""
        return self.make_up(0)

    def method_title(self, method: str) -> str:
        """The method's name, with whatever sets this tree apart from another of its column."""
        return method

    @abstractmethod
    def tree_kind(self) -> str:
        """Return the field's name for such a tree: `classification tree`."""

    def title(self) -> str:
        """Return the question that the tree answers, if it is not what predicts the target."""
        return ""

    def cause_note(self) -> str:
        """What the figures say about causes, if they show more than what goes together."""
        return ""

    # Nodes

    def node_facts(self, node: int) -> str:
        """Return a sentence for the card of a box, if its title cannot hold all of its figures."""
        return ""

    @abstractmethod
    def answer(self, node: int) -> str:
        """Return the node's prediction as people read it."""

    def real_answer(self, node: int) -> str:
        """Return the `answer` for a file, where any column that it names has its real name."""
        return self.answer(node)

    def label(self, node: int) -> str:
        """Return the node's prediction for a table's cell, where it stands beside the user's
        values.
        """
        return self.answer(node)

    @abstractmethod
    def measure(self, value: float) -> str:
        """Return a figure of the kind that segments are ranked by, such as a share or a mean."""

    def measure_at(self, node: int, focus: int | None, value: NodeValue | None = None) -> str:
        """Return the `measure` of one of the tree's nodes, or of a node of another `value`."""
        measures = (value or self.tree.node_value).measure(np.array([node]), focus)
        return self.measure(float(measures[0]))

    def node_chart(self, project: Project, node: int) -> Chart | None:
        """Return a chart for the card of a box that has rows, if this kind has one."""
        return None

    @abstractmethod
    def evidence(self, leaf: int, interval: tuple[float, float]) -> str:
        """What a rule rests on, and its range: `80% of 120 rows; likely 72% to 86%`."""

    def in_brief(self, node: int, focus: int | None) -> str:
        """Return the one number of a node that has rows, with what it is: `43% Yes`, `average
        $12`.
        """
        return self.would_be(node, focus)

    @abstractmethod
    def make_up(self, node: int) -> str:
        """What the node's rows come to: `214 rows: 150 Adelie and 64 Chinstrap`."""

    def bars_note(self, focus: int | None) -> str:
        """Return the sentence on how to read the bars in the list of segments."""
        return _("Each thin line is the range to expect on new rows.")

    def followed(self, shown: int) -> str:
        """What the figures on a record's path are of, if its card's title may not say so."""
        return ""

    def answer_caption(self) -> str:
        """What a bar shows of some rows, while no class is looked for."""
        return _("the likeliest answer, and its share")

    def mix(self, node: int) -> str:
        """Return the share of each outcome among a node's rows, if a segment is to show them
        all.
        """
        return ""

    @abstractmethod
    def arrival(self, leaf: int) -> str:
        """Return the last line of a record's trace, for a leaf that has rows."""

    @abstractmethod
    def weighing_note(self) -> str:
        """A legend's note on how the figures are weighed. It is empty if rows are just counted."""

    @abstractmethod
    def shade_note(self, focus: int | None) -> str:
        """Return the sentence that says what the shades in the plot's cells stand for."""

    # A record's card

    @abstractmethod
    def record_answer(self, leaf: int, focus: int | None, who: str, is_real: bool) -> str:
        """Return the card's title. `who` is `This customer` or, for a real row, `Row 12`."""

    @abstractmethod
    def record_support(self, leaf: int, focus: int | None, rows: str) -> str:
        """What the answer of a leaf rests on. `rows` counts them, as in `13 customers`."""

    @abstractmethod
    def truth(self, data: Dataset, row: int) -> str:
        """Return the sentence that gives a real row's own outcome."""

    @abstractmethod
    def would_be(self, leaf: int, focus: int | None) -> str:
        """Return the answer of another leaf, to end the sentence `If …, it would be …`."""

    # Boxes in the picture of the tree

    def box_title(self, leaf: int, focus: int | None) -> str:
        """Return the first line in the classic box of a leaf that has rows."""
        return self.label(leaf)

    @abstractmethod
    def box_footer(self, node: int, focus: int | None) -> str:
        """Return the last line in the classic box of a node that has rows."""

    @abstractmethod
    def box_figure(
        self, node: int, focus: int | None, fitted: Callable[[str], str]
    ) -> tuple[str, str]:
        """Return the bold and the plain words in a compact box.

        `fitted` cuts a name to its room.
        """

    def box_detail(self, node: int) -> str:
        """Any figures that `in_brief` rests on, for a line of their own."""
        return ""

    # Segments

    @abstractmethod
    def segment_headings(self, segments: Segments) -> tuple[str, str]:
        """Return the headings over a ranked segment's measure and over its range."""

    def brief_heading(self, segments: Segments) -> str:
        """Return the heading over the measure where room is short."""
        return self.segment_headings(segments)[0]

    def scored_heading(self, segments: Segments) -> str:
        """Return the heading over the measure beside a single scored row."""
        return self.segment_headings(segments)[0]

    @abstractmethod
    def running_shares(self, segments: Segments, at: int) -> list[tuple[str, float]]:
        """Return the shares that follow a segment's lift, each with its heading."""

    def further_cells(self, leaf: int) -> dict[str, str]:
        """Return any more of a segment's figures, by their headings. They follow its range."""
        return {}

    def ranking_note(self, segments: Segments) -> str:
        """Why a segment stands above one with a higher measure. It is empty if none does."""
        is_uneven = segments.is_ranked and (np.diff(segments.values) > 0).any()
        return _("The ranking trusts a small segment less.") if is_uneven else ""

    def segments_warning(self, segments: Segments) -> str:
        """What a reader of the list of segments must know first."""
        return ""

    def acting(self, project: Project, top: Flagging) -> ActingWords:
        """The words for a cut-off. Only an outcome that `can_flag` is asked for them."""
        raise NotImplementedError

    # New rows

    def call_heading(self) -> str:
        """Return the heading of a call list's chance, if that is not of a class that is looked
        for.
        """
        return ""

    def fine_measure(self, value: float) -> str:
        """Return a `measure` with enough digits to show a change in it."""
        return self.measure(value)

    def difference(self, value: float) -> str:
        """Return a change in a measure, with its sign: `+$12` or `+5.6 points`."""
        return signed(self.measure(abs(value)), value, self.measure(0.0))

    @abstractmethod
    def measure_subject(self, focus: int | None) -> str:
        """What a measure is, to start a sentence: `Churn` or `The average Price`."""

    @abstractmethod
    def measure_name(self, focus: int | None) -> str:
        """What a node's measure is, within a sentence: `share of Yes` or `average price`."""

    @abstractmethod
    def measure_phrase(self, value: float, focus: int | None) -> str:
        """Return a measure that says what it is: `80% Yes` or `an average of $12`."""

    @abstractmethod
    def trend(self, is_up: bool) -> str:
        """Return the mark beside a measure that has changed."""

    def answered(self, rows: int) -> str:
        """Return the sentence that says how many rows of a file were given an answer."""
        return ngettext("Predicted {count} row.", "Predicted {count} rows.", rows)

    @abstractmethod
    def score_on_file(self, score: Score) -> str:
        """Return the sentence that says how well the tree did on a file's rows with a true
        answer.
        """

    @abstractmethod
    def lead(self, lead: Lead, leader: str | None) -> str:
        """Return the sentence that says how far the leader of two trees is ahead. None is a tie."""

    # Splits

    def gain(self, node: int, gain: float) -> str:
        """Return a test's gain as people quote it: the drop in impurity, or the share of the
        error.
        """
        share = max(gain, 0) / (self.tree.node_value.risk[node] or 1)
        return percent(share, 1 if share >= 0.01 else 2)

    @abstractmethod
    def arithmetic(self, node: int, settings: Settings, beside: Tree | None = None) -> list[str]:
        """Return the impurity at a split and in each of its branches, and the gain that follows.

        `beside` is a tree with another split here. The two are written to the same places."""

    def bars_hint(self) -> str:
        """What the colours of a histogram's bars mean, unless the plot's key says so."""
        return ""

    def why_gains_lose(self) -> str:
        """Return the sentence on why a tree that is sized by evidence may pass over a larger
        gain.
        """
        return _("Cuts are rounded, and a gain that rests on a few rows is passed over.")

    def why_rival_lost(self) -> str:
        """Return any reason of this kind's own that a rival split with a larger gain was not
        taken.
        """
        return ""

    # Scores
    @abstractmethod
    def score_phrases(self, score: Score, where: Where) -> list[str]:
        """Return a headline that says which rows the score is of, and then remarks in lower
        case.
        """

    @abstractmethod
    def boosted_lead(self, boosted: str, own: str, focus: int | None) -> str:
        """Return a sentence on how much better than the tree the boosted model did."""

    @abstractmethod
    def figure_names(self, focus: int | None) -> dict[str, tuple[str, str]]:
        """Return the plain name and the technical term for the key of each `Figure`."""

    @abstractmethod
    def figure_value(self, key: str, value: float) -> str:
        """Return a `Figure`'s estimate, or an end of its interval."""

    def usual_check(self) -> str:
        """How the tree is checked while no rows are held out."""
        return _("On all rows, a part at a time")

    def figures_note(self) -> str:
        """What the figures are of, if they are not scores of answers."""
        return ""

    # Charts

    @abstractmethod
    def chart_kinds(self) -> dict[str, str]:
        """Return the name of each chart that suits this outcome, by its kind.

        The first is shown first.
        """

    def error_scale(self, highest: float) -> Scale:
        """Return the axis that shows the error of each size."""
        return Scale(_("Unexplained"), highest, text=partial(percent, places=0))

    def errors_of_size(self, size: str, unseen: float, seen: float) -> str:
        """Return a sentence on one size's errors, on unseen rows and on training rows."""
        places = {"size": size, "unseen": percent(unseen, 1), "seen": percent(seen, 1)}
        return _("{size}: {unseen} unexplained on unseen rows, {seen} on training rows.", **places)

    @abstractmethod
    def unseen_chart(self, review: Review, kind: str) -> Chart | None:
        """Return a chart of the unseen rows, or None if they cannot give that kind."""

    def segment_charts(self, project: Project) -> list[Chart]:
        """Return any charts that go with the table of segments, and that show no row's own
        value.
        """
        return []

    @abstractmethod
    def shareable_charts(self, project: Project) -> list[Chart]:
        """Return the charts of unseen rows for a slide. No point in them is one row's own."""

    # Reports

    @abstractmethod
    def headlines(self, focus: int | None) -> Headlines:
        """Return the sentences that the Tree page can lead with."""

    @abstractmethod
    def training_fit(self, assessment: Assessment) -> str:
        """Return the sentence on how well the tree fits the rows that it was grown on."""

    @abstractmethod
    def rule_columns(self) -> dict[str, str]:
        """Return the headings over a rule's figures in a workbook, each with its number format."""

    def counts_note(self, focus: int | None) -> list[str]:
        """What a journal's figure says of the counts in its boxes, if they have any."""
        return []

    @abstractmethod
    def method_terms(self, settings: Settings) -> MethodTerms:
        """Return the field's names for what growing and pruning went by."""

    def method_notes(self) -> list[str]:
        """Any further sentences on how the tree was grown."""
        return []

    @abstractmethod
    def score_in_terms(self, score: Score) -> tuple[str, str]:
        """Return a score in the field's terms: a clause on its error, and any sentence on its
        fit.
        """
