"""The window's language: the user's saved choice or the system's, and Qt's own words in it."""

import sys

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from cartstudio.ui.base.preferences import preferences
from cartstudio.wording.choosing import (
    ENGLISH,
    first_offered,
    locale_name,
    spoken_in,
    system_region,
)
from cartstudio.wording.language import SOURCE_LANGUAGE, Language, in_use

SYSTEM = ""  # This choice follows the system.


def saved_choice() -> str:
    return first_offered([str(preferences().value("language", SYSTEM))]) or SYSTEM


def save_choice(choice: str) -> None:
    preferences().setValue("language", choice)


def language_of(choice: str) -> Language:
    code = choice or first_offered(QLocale.system().uiLanguages()) or ENGLISH
    # A program that macOS starts has no locale in its environment.
    region = locale_name(QLocale.system().name()) if sys.platform == "darwin" else system_region()
    return spoken_in(code, region)


def tell_qt() -> None:
    """Give Qt's own dialogs, buttons and spin boxes the language and the region in use."""
    QLocale.setDefault(_qt_locale(in_use().region))
    app = QCoreApplication.instance()
    assert app is not None
    words = app.findChild(QTranslator) or QTranslator(app)
    app.removeTranslator(words)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if in_use().code != SOURCE_LANGUAGE and words.load(f"qtbase_{in_use().code}", folder):
        app.installTranslator(words)


def _qt_locale(region: str) -> QLocale:
    """As Babel does, this goes by the country if the pair is unknown, and keeps Western digits."""
    locale = QLocale(region)
    if "_" in region and locale.name() != region:
        locale = QLocale(
            QLocale.Language.AnyLanguage, QLocale.codeToTerritory(region.partition("_")[2])
        )
    return locale if locale.zeroDigit() == "0" else QLocale(SOURCE_LANGUAGE)
