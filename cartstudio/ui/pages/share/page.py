"""The Share page: a preview of each thing that can be made of the tree."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QHideEvent, QImage, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.export.options import DIALECTS, Subject
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.export import formats_of
from cartstudio.ui.dialogs.sql import usual_sql_options
from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.pages.share.previews import (
    picture_preview,
    sql_preview,
    web_preview,
    workbook_preview,
)
from cartstudio.ui.pages.share.tile import Tile
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Choice, button
from cartstudio.ui.widgets.headline import Headline
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, framed, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import in_sentence, shorten
from cartstudio.wording.names import target_name

_ACROSS = 4
_GAP = 20
_NARROWEST_TILE = 290

# A preview is drawn by a function, and shows the arguments that the function was given.
Drawing = partial[QImage]


class SharePage(Page):
    """Previews are drawn one by one on a worker, and only those that are out of date."""

    follows = None

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        exports = commands.exports
        self._runner = state.runner(self)
        self._shown: dict[Tile, tuple[object, ...]] = {}  # These are each preview's arguments.
        self.headline = Headline()
        self.subject = Choice(
            _("What the picture shows"), [(_("Tree"), "tree"), (_("Plot"), "plot")], 4
        )
        self.subject.activated.connect(self._draw_stale)
        self.slides = self._tile(_("Slides"), _("PowerPoint that can be edited, or PDF"), "deck")
        self.picture = Tile(
            _("Picture"),
            _("PNG, PDF, SVG or a single slide"),
            lambda: exports.save_usual(self.subject.chosen),
            self._then_draw(lambda: exports.choose_options(self.subject.chosen)),
            lambda: exports.copy_usual(self.subject.chosen),
            self.subject,
        )
        self.report = self._tile(_("Report"), _("Everything in one document"), "report")
        about = _("At its printed width, with the methods")
        self.figure = self._tile(_("Journal figure"), about, "figure")
        about = _("The rules, and a formula that scores rows")
        self.excel = Tile(_("Excel"), about, exports.save_workbook)
        options = self._then_draw(exports.choose_sql_options)
        self.sql = Tile(_("SQL"), "", exports.save_sql, options, exports.copy_sql)
        about = _("A tree to explore and try, in any browser")
        self.web = Tile(_("Web page"), about, exports.save_web_page)
        to_read = self.slides, self.picture, self.web, self.report
        self.tiles = *to_read, self.figure, self.excel, self.sql
        self._rest = framed(stack(STRETCH, *self._others(), STRETCH, gap=6))
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        self._across = 0
        self._place_tiles(_ACROSS)
        body = stack(Grow(self._grid), margins=(_GAP, 16, _GAP, 16))
        self.setLayout(stack(self.headline, Grow(Scroller(body)), gap=0))

    def refresh(self, changed: Aspect) -> None:
        tree = self.state.project.tree
        title = ngettext(
            "The tree for {target} is ready to share, with its {count} segment",
            "The tree for {target} is ready to share, with its {count} segments",
            tree.leaf_count,
            target=in_sentence(shorten(target_name(tree), 90)),
        )
        self.headline.say(title, _("Click a preview to save it as it is, or change its options."))
        self._draw_stale()

    def showEvent(self, _event: QShowEvent) -> None:
        if self._runner.job is None:
            self._draw_stale()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._runner.cancel()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        fitting = (self.width() - _GAP) // (_NARROWEST_TILE + _GAP)
        self._place_tiles(min(max(fitting, 1), _ACROSS))

    def _place_tiles(self, across: int) -> None:
        if across == self._across:
            return
        self._across = across
        for at, tile in enumerate([*self.tiles, self._rest]):
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *divmod(at, across))
            self._grid.setColumnStretch(at, int(at < across))
            self._grid.setRowStretch(at, int(at * across < len(self.tiles)))

    def _tile(self, title: str, about: str, subject: Subject) -> Tile:
        exports = self.commands.exports
        options = self._then_draw(partial(exports.choose_options, subject))
        return Tile(title, about, partial(exports.save_usual, subject), options)

    def _others(self) -> list[QWidget]:
        exports = self.commands.exports
        without_rows = self.commands.files.save_tree.trigger
        return [
            button(_("Copy the rules"), exports.copy_rules, "link"),
            button(_("Save the rules as text…"), exports.save_rules, "link"),
            button(_("Save the tree without its rows…"), without_rows, "link"),
            button(_("Print…"), exports.print_tree, "link"),
        ]

    def _then_draw(self, ask: Callable[[], None]) -> Callable[[], None]:
        """A dialog may change what is usual, such as the template or the database."""

        def act() -> None:
            ask()
            self._draw_stale()

        return act

    def _drawings(self) -> dict[Tile, Drawing]:
        project, view = self.commands.exports.snapshot()

        def picture(subject: Subject) -> Drawing:
            suffix = next(iter(formats_of(subject).values()))
            options = self.commands.exports.usual(subject)
            return partial(picture_preview, project, view, options, suffix)

        return {
            self.slides: picture("deck"),
            self.picture: picture(self.subject.chosen),
            self.web: partial(web_preview, project, view),
            self.report: picture("report"),
            self.figure: picture("figure"),
            self.excel: partial(workbook_preview, project),
            self.sql: partial(sql_preview, project, usual_sql_options()),
        }

    def _draw_stale(self) -> None:
        database = DIALECTS[usual_sql_options().dialect]
        self.sql.about.setText(_("One query that scores a table in {database}", database=database))
        stale = {t: d for t, d in self._drawings().items() if d.args != self._shown.get(t)}
        for tile in stale:
            self._shown.pop(tile, None)
            tile.preview.show_page(QImage(), _("Drawing…"))

        def work(job: Job) -> None:
            for tile, draw in stale.items():
                try:
                    job.post(partial(self._show, tile, draw, draw(job), ""))
                except CartStudioError as error:
                    job.post(partial(self._show, tile, draw, QImage(), str(error)))

        self._runner.cancel()
        if stale:
            self._runner.start(work, lambda _nothing: None)

    def _show(self, tile: Tile, draw: Drawing, image: QImage, note: str) -> None:
        self._shown[tile] = draw.args
        tile.preview.show_page(image, note)
