"""The card of the selected box: why it is split as it is and, a step away, all the rest."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QTabBar

from cartstudio.tree.growing.splits import Split
from cartstudio.tree.ranking import Ranking, is_as_grown
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.pages.tree.box_rivals import BoxRivals
from cartstudio.ui.pages.tree.box_story import BoxStory
from cartstudio.ui.pages.tree.split_editor import SplitEditor
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.card import Card
from cartstudio.ui.widgets.controls import button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, row, stack
from cartstudio.wording.boxes import box_rule, box_title
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.names import row_words
from cartstudio.wording.nodes import working
from cartstudio.wording.outcomes import words_for

WHY, WORKING, RIVALS, EDIT = range(4)


class BoxCard(Card):
    """It stays on the same side from one box to the next, so that boxes can be compared."""

    def __init__(self, state: ViewState, edits: TreeCommands) -> None:
        super().__init__()
        self._state = state
        self._ranker = state.runner(self)
        self.ranking: Ranking | None = None
        self._ranked_for: object = None  # This holds the model, the schema and the way to the node.
        self.story = BoxStory(state)
        self.working = label(role="note", wraps=True)
        self.working.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.rivals = BoxRivals(state)
        self.editor = SplitEditor(state, edits)
        self._sides = self.story, self.working, self.rivals, self.editor
        self.tabs = named(QTabBar(drawBase=False, expanding=False), _("About this box"))
        self.tabs.setObjectName("card_tabs")
        self.tabs.setUsesScrollButtons(False)
        working = pgettext("the sums behind a split", "Working")
        for name in (_("Why"), working, _("Rivals"), pgettext("a verb, on a tab", "Edit")):
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self._turn)
        self.rows = button(
            _("See its rows"),
            lambda: state.open_page(PageName.DATA),
            "link",
            _("List them on the Data page"),
        )
        self.rivals.chosen.connect(self._choose)
        self.editor.chosen.connect(self._choose)
        self.rivals.wants_chart.connect(lambda: self.tabs.setCurrentIndex(EDIT))
        edits.restart.triggered.connect(lambda: self.tabs.setCurrentIndex(EDIT))
        self._place = 0  # This is the split of the ranking that the user is looking at.
        self.hold(stack(*self._sides, STRETCH, margins=(0, 0, 6, 2), gap=0))
        self.foot.addLayout(row(self.tabs, STRETCH, self.rows, margins=(0, 2, 3, 0)))
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.SELECTION | Aspect.LOOK)

    def as_text(self) -> str:
        if (node := self._state.selected) is None:
            return ""
        rule = box_rule(self._state.project, node.number)
        return "\n".join([self.title.text(), rule, self.story.reason.text(), *self._working(node)])

    def hideEvent(self, _event: QHideEvent) -> None:
        if self._state.selected is None:  # The next box starts on the front of the card.
            self.tabs.setCurrentIndex(WHY)

    def _refresh(self, _changed: Aspect) -> None:
        project = self._state.project
        if (node := self._state.selected) is None:
            self._ranker.cancel()
            return
        tree = node.tree
        # Editing a node's own split leaves its rows, and so the ranking, as they are.
        way = [
            (Split.at(tree, tree.parent[at]), tree.branch_to(at))
            for at in tree.path(node.number)[1:]
        ]
        key = (project.growth and project.growth.model, tree.schema, way)
        is_restored = self.ranking and not self.ranking.is_grown and is_as_grown(tree, node.number)
        if key != self._ranked_for or is_restored:
            self.ranking = self._ranked_for = None
            if project.has_rows:
                self._rank(node, key)
        self.rows.setVisible(project.has_rows)
        for side in (RIVALS, EDIT):
            self.tabs.setTabVisible(side, project.has_rows)
        self._show()

    def _rank(self, node: Node, key: object) -> None:
        project = self._state.project
        model = project.grown.model

        def show(ranking: Ranking) -> None:
            self.ranking = ranking
            self._ranked_for = key
            self._place = ranking.place_of(int(node.tree.column_at[node.number])) or 0
            self._show()

        self._ranker.start(
            lambda job: Ranking.of(
                model, node.tree, project.assessment.leaf_of_row, node.number, job
            ),
            show,
        )

    def _show(self) -> None:
        """Of the sides that take work, only the one in sight is brought up to date."""
        if (node := self._state.selected) is None:
            return
        side = self.tabs.currentIndex()
        self.story.show_box(node, self.ranking)
        self.title.setText(box_title(self._state.project, node.number, self.story.segment_name))
        if side == WORKING:
            self.working.setText("\n".join(self._working(node)))
        elif side == RIVALS:
            self.rivals.show_box(node, self.ranking, self._place)
        elif side == EDIT:
            self.editor.show_box(node, self.ranking, self._place)
        for each in self._sides:
            each.setVisible(each is self._sides[side])

    def _working(self, node: Node) -> list[str]:
        project = self._state.project
        tree = node.tree
        lines = [words_for(tree, row_words(project)).make_up(node.number)]
        if not tree.is_leaf[node.number]:
            lines += working(tree, node.number, project.settings, project.is_sized_by_evidence)
        return lines

    def _choose(self, place: int) -> None:
        self._place = place
        self._show()

    def _turn(self) -> None:
        self._show()
        self.turned.emit()
