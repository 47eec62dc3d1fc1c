"""What the Help menu opens."""

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QWidget

from cartstudio import __version__
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.dialogs.manual import Manual
from cartstudio.ui.widgets.controls import label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.catalogue import _


def show_manual(parent: QWidget) -> None:
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    manual.begin_search()


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, _("About CART Studio"))
    logo = label()
    logo.setPixmap(parent.windowIcon().pixmap(72))
    lines = (
        _(
            "Decision trees you can read, trust, question and put on a slide. Your data stays on "
            "this computer: the program makes no network connection."
        ),
        _(
            "It is built on Qt {version} and PySide6 (LGPL), numba, NumPy, pandas, Apache "
            "Arrow and pyqtgraph, among others. The typeface is Inter and the icons are Phosphor.",
            version=qVersion(),
        ),
        _(
            "The samples: penguins by Kristen Gorman and Palmer Station LTER, prepared by "
            "Horst, Hill and Gorman; iris by Edgar Anderson and R. A. Fisher; weather after "
            "J. R. Quinlan."
        ),
    )
    text = stack(
        label(_("CART Studio {version}", version=__version__), "title"),
        *(label(line, wraps=True) for line in lines),
        gap=10,
    )
    layout = row(stack(logo, STRETCH), Grow(text), gap=18)
    dialog.hold(layout, {}, leave=_("Close"))
    dialog.resize(580, dialog.heightForWidth(580))
    dialog.ask()
