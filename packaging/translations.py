"""Brings each language's .po file up to date and compiles it: `translations.py [CODE]`.

A code that has no file yet starts a new language.
"""

import sys
from io import BytesIO
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).resolve().parents[1] / "cartstudio"
FOLDER = PACKAGE / "wording" / "locale"
_CALLS = {
    "_": None,
    "Sentence": None,
    "ngettext": (1, 2),
    "Plural": (1, 2),
    "pgettext": ((1, "c"), 2),
    "npgettext": ((1, "c"), 2, 3),
}


def main() -> None:
    source = extracted()
    for code in sys.argv[1:] or [path.stem for path in sorted(FOLDER.glob("*.po"))]:
        try:
            code = str(Locale.parse(code.replace("-", "_")))
        except (UnknownLocaleError, ValueError):
            sys.exit(f"{code} is not the code of a language, such as de or pt_BR.")
        catalogue = update(FOLDER / f"{code}.po", source)
        found = faults(catalogue)
        print(
            f"{code}: {len(catalogue)} messages; {len(found)} still to do", *found[:10], sep="\n  "
        )


def extracted() -> Catalog:
    """Every message of the source, with its file but not its line, which would change too often."""
    source = Catalog()
    for path, _, text, comments, context in extract_from_dir(
        PACKAGE, keywords=_CALLS, comment_tags=["Translators:"], strip_comment_tags=True
    ):
        source.add(
            text, locations=[(Path(path).as_posix(), 0)], auto_comments=comments, context=context
        )
    return source


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, locale=path.stem, abort_invalid=True)


def update(path: Path, source: Catalog) -> Catalog:
    catalogue = read(path) if path.exists() else Catalog(path.stem, fuzzy=False)
    catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
    catalogue.project = "CART Studio"
    catalogue.version = catalogue.msgid_bugs_address = ""
    catalogue.header_comment = "# The words of CART Studio. See docs/translating.md."
    for message in catalogue:
        message.flags.discard("python-format")  # Babel takes the "% o" of "5% of" for a place.
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, include_lineno=False, ignore_obsolete=True)
    catalogue = read(path)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))
    return catalogue


def compiled(catalogue: Catalog) -> bytes:
    """A message with a fault is left out, so that it shows in English and breaks nothing."""
    sound = Catalog(
        catalogue.locale,
        creation_date=catalogue.creation_date,
        revision_date=catalogue.revision_date,
    )
    sound.mime_headers = catalogue.mime_headers
    for message in catalogue:
        if message.id and not _fault(message, catalogue.num_plurals):
            sound[message.id] = message
    file = BytesIO()
    write_mo(file, sound)
    return file.getvalue()


def faults(catalogue: Catalog) -> list[str]:
    return [
        f"{fault}: {message.id!r}"
        for message in catalogue
        if message.id and (fault := _fault(message, catalogue.num_plurals))
    ]


def _fault(message: Message, forms: int) -> str | None:
    texts = message.string if message.pluralizable else [message.string]
    if not all(texts):
        return "not translated"
    if message.fuzzy:
        return "marked as fuzzy"
    if message.pluralizable and len(texts) != forms:
        return f"needs {forms} forms"
    # A form for just one may spell its number out.
    free = {"count"} if message.pluralizable else set()
    wanted = _places(*message.id) if message.pluralizable else _places(message.id)
    try:
        first, *others = map(_places, texts)
    except ValueError:
        return "has a stray brace"
    if first - free != wanted - free or not all(wanted <= each <= wanted | free for each in others):
        return "has other places than the English"
    return None


def _places(*texts: str) -> set[str]:
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None}


if __name__ == "__main__":
    main()
