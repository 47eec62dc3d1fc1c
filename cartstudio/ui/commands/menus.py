"""The menu bar, with the entries that need no open table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from cartstudio.ui.base.languages import SYSTEM, language_of, save_choice, saved_choice
from cartstudio.ui.base.preferences import recent_files
from cartstudio.ui.base.style import Styler, icon, theme_choices
from cartstudio.ui.dialogs import help as help_dialogs
from cartstudio.ui.state.samples import SAMPLES, NewDrawing
from cartstudio.ui.widgets.controls import literal, tip
from cartstudio.wording.catalogue import _
from cartstudio.wording.choosing import first_offered, offered, own_name
from cartstudio.wording.language import in_use

Keys = QKeySequence.StandardKey


def command(
    parent: QObject,
    text: str,
    act: Callable[[], object],
    keys: Keys | str = "",
    picture: str = "",
    hint: str = "",
) -> QAction:
    action = QAction(text, parent)
    action.triggered.connect(lambda: act())
    action.setToolTip(tip(hint))
    if isinstance(keys, str):
        action.setShortcuts([QKeySequence(each) for each in keys.split()])
    else:
        action.setShortcuts(keys)
    if picture:
        action.setIcon(icon(picture))
    return action


def toggle(parent: QObject, text: str, act: Callable[[bool], object], keys: str = "") -> QAction:
    action = QAction(text, parent, checkable=True)
    action.setShortcut(keys)
    action.triggered.connect(lambda: act(action.isChecked()))
    return action


def add_groups(menu: QMenu, *groups: list[QAction], before: QAction | None = None) -> None:
    for group in groups:
        line = QAction(menu)
        line.setSeparator(True)
        if before is None:
            menu.addActions([line, *group])
        else:
            menu.insertActions(before, [*group, line])


class LanguageMenu(QMenu):
    chose = Signal(object)  # It carries a Language.

    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(_("&Language"), bar)
        self.aboutToShow.connect(self._list)  # The names need Babel, and the first paint must not.

    def _list(self) -> None:
        self.clear()
        spoken = first_offered([in_use().code])
        is_following = saved_choice() == SYSTEM and language_of(SYSTEM).code == in_use().code
        names = {SYSTEM: _("Follow the system"), **{code: own_name(code) for code in offered()}}
        for choice, name in names.items():
            action = command(self, name, partial(self._choose, choice))
            action.setCheckable(True)
            action.setChecked(choice == (SYSTEM if is_following else spoken))
            self.addAction(action)
        self.insertSeparator(self.actions()[1])

    def _choose(self, choice: str) -> None:
        save_choice(choice)
        self.chose.emit(language_of(choice))


class Menus(QObject):
    chose = Signal(object)  # It carries a path or a sample.

    def __init__(
        self, bar: QMenuBar, styler: Styler, browse: Callable[[], None], paste: Callable[[], None]
    ) -> None:
        super().__init__(bar)
        window = bar.window()
        self.file = bar.addMenu(_("&File"))
        self.edit = bar.addMenu(_("&Edit"))
        self.view = bar.addMenu(_("&View"))
        self.languages = LanguageMenu(bar)
        bar.addMenu(self.languages)
        self.help = bar.addMenu(_("&Help"))
        # These two open from buttons, on the Data page and the Tree page.
        self.prepare = QMenu(bar)
        self.tree = QMenu(bar)
        self.open = command(self, _("&Open…"), browse, Keys.Open)
        self.file.addAction(self.open)
        self._recent = self.file.addMenu(_("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        samples = self.file.addMenu(_("Open a sa&mple"))
        for sample in SAMPLES:
            samples.addAction(command(self, sample.title, partial(self.chose.emit, sample)))
        draw = partial(self.chose.emit, NewDrawing())
        self.file.addAction(command(self, _("&Draw your own data"), draw))
        self.quit = command(self, _("&Quit"), window.close, "Ctrl+Q")
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)
        add_groups(self.file, [self.quit])
        self.paste = command(self, _("&Paste table"), paste, Keys.Paste)
        self.edit.addAction(self.paste)

        themes = self.view.addMenu(_("&Theme"))
        group = QActionGroup(self)
        self.themes = themes.menuAction()
        for choice, text in theme_choices().items():
            action = group.addAction(command(self, text, partial(styler.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == styler.choice)
            themes.addAction(action)

        about = command(self, _("&About CART Studio"), partial(help_dialogs.show_about, window))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        manual = command(self, _("&Manual"), partial(help_dialogs.show_manual, window), "F1")
        self.help.addActions([manual, about])

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            open_it = partial(self.chose.emit, path)
            self._recent.addAction(command(self._recent, literal(path.name), open_it))
        if self._recent.isEmpty():
            self._recent.addAction(_("Nothing yet")).setEnabled(False)
