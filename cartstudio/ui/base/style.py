"""The window's light and dark looks."""

from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from cartstudio.diagram.text import font
from cartstudio.diagram.theme import DARK, LIGHT, Theme, blend
from cartstudio.ui.base.preferences import preferences
from cartstudio.wording.catalogue import _

RESOURCES = Path(str(files("cartstudio.resources")))
_THEMES = {"light": LIGHT, "dark": DARK}


def theme_choices() -> dict[str, str]:
    """Return the words for each choice, by the key that the preferences keep."""
    return {"system": _("Same as the system"), "light": _("Light"), "dark": _("Dark")}


def theme() -> Theme:
    """Give the theme in use."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def wash() -> str:
    """The background of whatever is selected."""
    return blend(theme().paper, theme().accent, 0.11)


def icon(name: str) -> QIcon:
    """Load a Phosphor icon. They are in a grey that suits both themes."""
    return QIcon(str(RESOURCES / "icons" / "phosphor" / f"{name}.svg"))


class Styler(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        if QApplication.font().family() != font(13).family():
            QApplication.setStyle("Fusion")  # Not translated: this is a name in Qt.
            QApplication.setFont(font(13))
        QApplication.setWindowIcon(QIcon(str(RESOURCES / "icons" / "cartstudio.svg")))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def choice(self) -> str:
        """This is the chosen theme. Case is ignored, as 2.0.0 saved the menu's English words."""
        saved = str(preferences().value("theme", "")).lower()
        return saved if saved in _THEMES else "system"

    def choose(self, choice: str) -> None:
        preferences().setValue("theme", choice)
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = _THEMES.get(self.choice, DARK if system_is_dark else LIGHT)
        faint = blend(chosen.paper, chosen.muted, 0.6)
        QApplication.setPalette(_palette(chosen, faint))
        sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8").split("*/", 1)[1])
        alarm = blend(chosen.paper, chosen.warning, 0.11)
        icons = (RESOURCES / "icons").as_posix()
        tint = blend(chosen.paper, chosen.accent, 0.045)
        edge = blend(chosen.paper, chosen.accent, 0.2)
        blends = {"wash": wash(), "faint": faint, "alarm": alarm, "tint": tint, "edge": edge}
        self._window.setStyleSheet(sheet.substitute(asdict(chosen), icons=icons, **blends))
        self.changed.emit()


def _palette(chosen: Theme, faint: str) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.panel), QColor(chosen.paper))
    for colour, roles in (
        (chosen.paper, (role.Window, role.Base)),
        (chosen.panel, (role.AlternateBase, role.ToolTipBase)),
        (chosen.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (chosen.accent, (role.Highlight, role.Accent, role.Link)),
        (chosen.on_accent, (role.HighlightedText,)),
        (faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(faint))
    return palette
