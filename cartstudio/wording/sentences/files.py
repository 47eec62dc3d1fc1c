"""Why a file could not be opened or written, whatever it holds."""

from cartstudio.wording.lists import named
from cartstudio.wording.sentences.template import Sentence


def system_cause(cause: str) -> str:
    """Return the operating system's own words for an error, made fit to follow a colon."""
    return (cause[:1].lower() + cause[1:]).rstrip(".")


SENTENCES: dict[str, Sentence] = {
    # Opening.
    "not_found": Sentence("There is no file {path}.", path=named),
    "out_of_memory": Sentence("{name} is too large for the memory that is free.", name=named),
    "pasted_out_of_memory": Sentence("The table is too large for the memory that is free."),
    "opening_a_folder": Sentence("{name} cannot be opened: it is a folder.", name=named),
    "locked": Sentence(
        "{name} cannot be opened: another program has locked it, or you are not allowed to read "
        "it.",
        name=named,
    ),
    "not_opened": Sentence("{name} cannot be opened: {cause}.", name=named, cause=system_cause),
    "pasted_not_opened": Sentence("The table cannot be opened: {cause}.", cause=system_cause),
    # Writing.
    "device_name": Sentence(
        "{name} cannot be written: that name is kept for a device; choose another."
    ),
    "sign_in_name": Sentence("{name} cannot be written: a file's name cannot have {sign} in it."),
    "no_folder": Sentence("{name} cannot be written: there is no folder {folder}."),
    "writing_a_folder": Sentence("{name} cannot be written: it is a folder."),
    "read_only_folder": Sentence("{name} cannot be written: its folder is read-only."),
    "read_only": Sentence("{name} cannot be written: it is read-only."),
    "in_use": Sentence("{name} is open in another program, such as Excel; close it and try again."),
    "access_denied": Sentence(
        "{name} cannot be written: {cause}; if it is open in another program, close it and try "
        "again.",
        cause=system_cause,
    ),
    "not_written": Sentence("{name} cannot be written: {cause}.", cause=system_cause),
    "own_input": Sentence("{name} is being read from; choose another name."),
}
