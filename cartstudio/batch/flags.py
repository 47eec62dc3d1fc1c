"""The commands' flags. Those for settings and options are named after their fields."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from cartstudio import __version__
from cartstudio.export.formats import CHECK_SUFFIXES, ROW_SUFFIXES, TREE_SUFFIXES
from cartstudio.export.options import DIALECTS, RESOLUTIONS, PageSize, Subject
from cartstudio.tree.core.settings import CHOICES, Settings
from cartstudio.wording.catalogue import _
from cartstudio.wording.command_line import Parser
from cartstudio.wording.lists import listing

NO_COLUMN = "\0"  # This stands for None, which means that a flag was not given.
_KINDS = ("number", "date", "duration", "category")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def parser_of_commands() -> argparse.ArgumentParser:
    parser = Parser(prog="cartstudio-batch", description=_("CART Studio without its window."))
    parser.add_version(__version__)
    commands = parser.add_subparsers(
        dest="command", required=True, metavar=listing(("grow", "classify", "check"), "or")
    )

    about = _("Grow a tree, print its rules and accuracy, and write it in any formats.")
    grow = commands.add_parser("grow", help=about, description=about)
    grow.add_argument("file", type=Path, metavar="FILE", help=_("the table to learn from"))
    grow.add_argument("--target", metavar="COLUMN", help=_("the column to predict"))
    about = _("take the steps, target, columns, settings, cut-off and names from this .cart file")
    grow.add_argument("--like", type=Path, metavar="PROJECT", help=about)
    grow.add_argument(
        "--predictors",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help=_("use just these columns"),
    )
    grow.add_argument(
        "--after-treatment",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help=_("the columns that were recorded after the treatment"),
    )
    grow.add_argument("--looking-for", metavar="CLASS", help=_("the class to show and rank by"))
    _add_cut_off(grow)
    grow.add_argument("--test", type=Path, metavar="FILE", help=_("score the tree on this table"))
    _add_outputs(grow, TREE_SUFFIXES, required=False)
    _add_settings(grow.add_argument_group(_("growing")))
    reading = _add_reading(grow)
    reading.add_argument(
        "--type",
        **_pairs("COLUMN=KIND", _KINDS),
        help=_("read as a {kinds}", kinds=listing(_KINDS, "or")),
    )
    reading.add_argument("--order", **_pairs("COLUMN=A,B,C"), help=_("give categories an order"))
    _add_writing(grow.add_argument_group(_("writing")))

    about = _("Add a saved tree's answers to every row of a file.")
    classify = commands.add_parser("classify", help=about, description=about)
    classify.add_argument("project", type=Path, metavar="PROJECT", help=_("a .cart file"))
    classify.add_argument("file", type=Path, metavar="FILE", help=_("the table to classify"))
    _add_outputs(classify, ROW_SUFFIXES, required=True)
    classify.add_argument("--looking-for", metavar="CLASS", help=_("in place of the project's"))
    _add_cut_off(classify)
    classify.add_argument("--sort", action="store_true", help=_("put the likeliest rows first"))
    classify.add_argument(
        "--top",
        default="",
        metavar="N|N%|flagged|profitable",
        help=_("sort, and keep just these rows"),
    )

    about = _("Say whether a saved tree still holds on a newer file.")
    statuses = _("The exit status is 0 if it passes, 2 if not, and 3 with too few rows to tell.")
    check = commands.add_parser("check", help=about, description=f"{about} {statuses}")
    check.add_argument("project", type=Path, metavar="PROJECT", help=_("a .cart file"))
    check.add_argument("file", type=Path, metavar="FILE", help=_("the newer table"))
    _add_outputs(check, CHECK_SUFFIXES, required=False)
    about = _("the .potx or .pptx that the slide is made on")
    check.add_argument("--template", type=Path, metavar="FILE", help=about)

    for each in (classify, check):
        each.add_argument(
            "--match", **_pairs("COLUMN=HEADING"), help=_("where a column has another name in FILE")
        )
        _add_reading(each)
        each.set_defaults(type=[], order=[])
    return parser


def _add_outputs(parser: Any, suffixes: tuple[str, ...], required: bool) -> None:
    about = _(
        "a file to write, ending in {suffixes}; may be repeated", suffixes=listing(suffixes, "or")
    )
    many = {"action": "append", "default": [], "required": required}
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=about, **many)


def _add_cut_off(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = _('flag the top segments: 15%%, 500, "find 90%%" or "chance 70%%"')
    add("--cut-off", metavar="CUT", help=about)
    add("--value", type=_number, metavar="N", help=_("of a hit; with --cost, gives the profit"))
    add("--value-column", metavar="COLUMN", help=_("each row's own value, in place of --value"))
    add("--success", type=_rate, metavar="RATE", help=_("how often a contact wins a hit's value"))
    add("--cost", type=_number, metavar="N", help=_("of a contact; the best cut is the default"))


def _add_settings(group: Any) -> None:
    usual = Settings()
    described = _described_settings()
    for name in (each.name for each in fields(Settings)):
        read, shape, about = described[name]
        if (default := getattr(usual, name)) is not None:
            about = _("{help} (default: {value})", help=about, value=str(default))
        shape = shape or "|".join(CHOICES[name])
        group.add_argument(f"--{name.replace('_', '-')}", type=read, metavar=shape, help=about)


def _add_reading(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group(_("reading FILE (each is worked out if not given)"))
    add = group.add_argument
    add("--sheet", metavar="NAME", help=_("the workbook's sheet"))
    add("--header-row", type=_whole, metavar="N", help=_("the row of headings; 0 if there is none"))
    add("--separator", type=lambda t: _SEPARATORS.get(t, t), help=_("a character, or tab"))
    add("--encoding", help=_("such as utf-8 or cp1252"))
    add("--decimal", choices=[".", ","], metavar=".|,", help=_("the decimal mark"))
    add("--date-order", choices=["day-first", "month-first"], help=_("how to read 03/04/2024"))
    add("--keep-all-rows", action="store_true", help=_("even those that look like totals or notes"))
    add("--quote", choices=['"', "'"], help=_("the character that may enclose a field"))
    add("--plain-headings", action="store_true", help=_("name no column by its label or question"))
    add("--ignore-formats", action="store_true", help=_("of SPSS, Stata, SAS and Parquet values"))
    return group


def _add_writing(group: Any) -> None:
    add = group.add_argument
    add("--dialect", type=_dialect, choices=list(DIALECTS), help=_("of .sql (default: sqlite)"))
    add("--table", metavar="NAME", help=_("the table that .sql selects from (default: data)"))
    add("--subject", choices=get_args(Subject), help=_("what a picture shows (default: tree)"))
    add("--page", choices=get_args(PageSize), help=_("a picture's size (default: auto)"))
    add("--title", metavar="TEXT", help=_("a picture's own title; empty for none"))
    add(
        "--template",
        type=Path,
        metavar="FILE",
        help=_("the .potx or .pptx that slides are made on"),
    )
    add("--appendix", action="store_true", help=_("add the branches and the method to a deck"))
    add("--width", type=_number, metavar="MM", help=_("of a figure, in millimetres (default: 170)"))
    add("--dpi", type=_whole, choices=RESOLUTIONS, help=_("of a figure as .png (default: 300)"))
    add("--greyscale", action="store_true", help=_("pictures without colour"))
    add("--tree-only", action="store_true", help=_("leave the rows out of .cart, for sharing"))
    add(
        "--replace-edits", action="store_true", help=_("write over a .cart that was edited by hand")
    )


def _pairs(shape: str, choices: tuple[str, ...] = ()) -> dict[str, Any]:
    def read(text: str) -> tuple[str, str]:
        name, _equals, value = text.rpartition("=") if choices else text.partition("=")
        if choices and not (name and value in choices):
            kinds = listing(choices, "or")
            raise _not_shaped(_("{shape} with {kinds}", shape=shape, kinds=kinds), text)
        if not (name and value):
            raise _not_shaped(shape, text)
        return name, value

    return {"type": read, "action": "append", "default": [], "metavar": shape}


def _not_shaped(shape: str, text: str) -> argparse.ArgumentTypeError:
    return argparse.ArgumentTypeError(_("needs {shape}, not {text}", shape=shape, text=text))


def _dialect(text: str) -> str:
    """A dialect may be given by its key, or by the name that users know."""
    keys = {title.lower(): key for key, title in DIALECTS.items()} | {"tsql": "sqlserver"}
    return keys.get(text.lower(), text.lower())


def _whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(_("needs a whole number, not {text}", text=text)) from None


def _number(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise argparse.ArgumentTypeError(
            _("needs a number such as 0.25, not {text}", text=text)
        ) from None


def _rate(text: str) -> float:
    return _number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _numbers_by_name(text: str, shape: str) -> dict[str, float]:
    """A comma ends an item only after its number, so that a class may have one in its name."""
    numbers = {}
    pending = list[str]()
    for part in text.split(","):
        pending.append(part)
        name, equals, number = ",".join(pending).rpartition("=")
        if equals and name:
            numbers[name.strip()] = _number(number.strip())
            pending = []
    if pending:
        raise _not_shaped(shape, text)
    return numbers


def _priors(text: str) -> object:
    return _numbers_by_name(text, "CLASS=SHARE,...") if "=" in text else text


def _costs(text: str) -> dict[tuple[str, ...], float]:
    costs = _numbers_by_name(text, "TRUTH:ANSWER=COST,...")
    if any(pair.count(":") != 1 for pair in costs):
        raise _not_shaped("TRUTH:ANSWER=COST,...", text)
    return {tuple(pair.split(":")): cost for pair, cost in costs.items()}


def _column(text: str) -> str:
    return NO_COLUMN if text.lower() == "none" else text


def _listed(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(","))


def _ranges(text: str) -> object:
    if text.isdecimal():
        return _whole(text)
    return tuple(_number(part) for part in text.split(",") if part.strip())


def _described_settings() -> dict[str, tuple[Callable[[str], object], str, str]]:
    """Give each setting's parser, its shape (none if it has CHOICES) and its help."""
    return {
        "method": (str.lower, "", _("how the tree is grown")),
        "criterion": (str.lower, "", _("how a split's gain is measured")),
        "category_splits": (str.lower, "", _("two groups of values, or a branch for each")),
        "max_depth": (_whole, "N", _("the most splits on the way to a leaf")),
        "min_split": (_whole, "N", _("the rows that a node needs to be split")),
        "min_leaf": (_whole, "N", _("the rows that each leaf needs")),
        "prune": (str.lower, "", _("how the tree's size is chosen")),
        "leaves": (_whole, "N", _("the most leaves wanted; replaces --prune")),
        "blanks": (str.lower, "", _("how rows with a blank find their branch")),
        "priors": (
            _priors,
            "auto|data|equal|CLASS=SHARE,...",
            _("how common each class really is"),
        ),
        "costs": (_costs, "TRUTH:ANSWER=COST,...", _("what mistakes cost, where it is not 1")),
        "folds": (_whole, "N", _("the parts that the rows are dealt into for checking")),
        "seed": (_whole, "N", _("fixes how the rows are dealt")),
        "holdout": (_number, "SHARE", _("the share of rows kept aside for the score")),
        "ranges": (
            _ranges,
            "N|CUT,...",
            _("predict a number in N ranges, or in ranges with these cuts"),
        ),
        "many_values": (str.lower, "", _("whether a column's many values count against it")),
        "outcome": (
            str.lower,
            "",
            _("whether the target is classes, ordered classes or an amount"),
        ),
        "scale": (_listed, "A,B,C", _("the ordered classes, lowest first; others are left out")),
        "groups": (
            _column,
            "auto|none|COLUMN",
            _("the column whose rows stay together in any check"),
        ),
        "counts": (
            _column,
            "auto|none|COLUMN",
            _("the column that says how many rows each stands for"),
        ),
        "weights": (_column, "auto|none|COLUMN", _("the column of weights")),
        "latest": (_column, "COLUMN", _("hold out the rows that are latest by this column")),
        "duration": (_column, "COLUMN", _("the follow-up times, if the target is an event")),
        "horizon": (_number, "TIME", _("the time by which the chance of the event is given")),
        "treatment": (_column, "COLUMN", _("the column that says which rows were treated")),
        "control": (str, "VALUE", _("that column's value in the control group")),
        "event": (str, "VALUE", _("the target's value that is the event, or the result")),
        "aim": (str, "", _("whether the treatment should bring more of the target, or less")),
        "confidence": (_number, "SHARE", _("for c4.5: the lower, the more is pruned")),
    }
