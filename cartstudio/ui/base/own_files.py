"""The program's own folder and its error log. This needs no Qt, which may be what has failed."""

from datetime import datetime
from pathlib import Path

import platformdirs

from cartstudio import __version__
from cartstudio.drafts import PRIVATE
from cartstudio.wording.catalogue import _

_LONGEST_LOG = 1_000_000


def own_folder() -> Path:
    """Holds the preferences, the error log and unsaved work."""
    return platformdirs.user_data_path("cartstudio", appauthor=False)


# Not translated: only a programmer reads the log.
def dated(details: str) -> str:
    return f"CART Studio {__version__}, {datetime.now():%Y-%m-%d %H:%M:%S}\n{details}"


def log_error(entry: str) -> str:
    """Gives the sentence that says where the log is. It is empty if the log cannot be written."""
    log = own_folder() / "errors.log"
    try:
        log.parent.mkdir(parents=True, exist_ok=True)
        log.touch(PRIVATE)  # An error's text may quote a cell.
        is_full = log.stat().st_size > _LONGEST_LOG
        with log.open("w" if is_full else "a", encoding="utf-8", errors="replace") as file:
            print(entry, file=file)
    except OSError:
        return ""
    return _("The details are in {file}.", file=log)
