"""What both commands' parsers share: `--language`, and argparse's own words in that language."""

import argparse
import re
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from cartstudio.errors import CartStudioError
from cartstudio.wording.catalogue import _
from cartstudio.wording.choosing import asked_for, offered


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, formatter_class=_Formatter, **options)
        self._positionals.title = _("arguments")
        self._optionals.title = _("options")
        self.add_argument("-h", "--help", action="help", help=_("show this help"))
        about = _("the language of all that is written for people to read")
        self.add_argument("--language", metavar="|".join(offered()), help=about)

    def error(self, message: str) -> NoReturn:
        problem = _in_plain_words(re.sub("^argument |'", "", message))
        raise CartStudioError(
            _("{problem}; see {command} --help.", problem=problem, command=self.prog)
        )

    def add_version(self, version: str) -> None:
        # Not translated: scripts read the version.
        text = f"CART Studio {version}"
        self.add_argument("--version", action="version", version=text, help=_("show the version"))


def language_asked(arguments: Sequence[str] | None) -> str | None:
    """This is read before the other flags, whose help and errors are in that language."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--language", nargs="?")
    return asked_for(parser.parse_known_args(arguments)[0].language)


class _Formatter(argparse.HelpFormatter):
    def add_usage(
        self,
        usage: str | None,
        actions: Iterable[argparse.Action],
        groups: Iterable[Any],
        prefix: str | None = None,
    ) -> None:
        super().add_usage(usage, actions, groups, _("usage: ") if prefix is None else prefix)


def _in_plain_words(error: str) -> str:
    """argparse gives its errors only as English text, so the usual ones are known by that."""
    if found := re.fullmatch("the following arguments are required: (.*)", error):
        return _("This command needs {flags}", flags=found[1])
    if found := re.fullmatch("unrecognized arguments: (.*)", error):
        return _("This command does not understand {flags}", flags=found[1])
    if found := re.fullmatch("(.*?): expected (at least )?one argument", error):
        return _("{flag} needs a value", flag=found[1])
    if found := re.fullmatch(r"(.*?): invalid choice: (.*) \(choose from (.*)\)", error):
        places = {"value": found[2], "choices": found[3]}
        if found[1].startswith("-"):
            return _("{flag}: cannot be {value} (choose from {choices})", flag=found[1], **places)
        return _("There is no command {value} (choose from {choices})", **places)
    return error
