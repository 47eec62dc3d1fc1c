"""The commands' flags. Those for settings and options are named after their fields."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn, get_args

from cartstudio import __version__
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import ROW_SUFFIXES, TREE_SUFFIXES
from cartstudio.export.options import DIALECTS, RESOLUTIONS, PageSize, Subject
from cartstudio.tree.core.settings import CHOICES, Settings
from cartstudio.words import listing

NO_COLUMN = "\0"  # stands for None, which means that a flag was not given
_KINDS = ("number", "date", "duration", "category")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        plain = message.removeprefix("argument ").replace("'", "")
        plain = plain.replace("the following arguments are required:", "This command needs")
        plain = plain.replace("grow, classify or check: invalid choice:", "There is no command")
        plain = plain.replace("invalid choice:", "cannot be")
        plain = plain.replace("unrecognized arguments:", "This command does not understand")
        raise CartStudioError(f"{plain}; see {self.prog} --help.")


def parser_of_commands() -> argparse.ArgumentParser:
    parser = _Parser(prog="cartstudio-batch", description="CART Studio without its window.")
    parser.add_argument("--version", action="version", version=f"CART Studio {__version__}")
    commands = parser.add_subparsers(
        dest="command", required=True, metavar="grow, classify or check"
    )

    about = "Grow a tree, print its rules and accuracy, and write it in any formats."
    grow = commands.add_parser("grow", help=about, description=about)
    grow.add_argument("file", type=Path, metavar="FILE", help="the table to learn from")
    grow.add_argument("--target", metavar="COLUMN", help="the column to predict")
    about = "take the steps, target, columns, settings, cut-off and names from this .cart file"
    grow.add_argument("--like", type=Path, metavar="PROJECT", help=about)
    grow.add_argument(
        "--predictors", nargs="+", action="extend", metavar="COLUMN", help="use just these columns"
    )
    grow.add_argument("--looking-for", metavar="CLASS", help="the class to show and rank by")
    _add_cut_off(grow)
    grow.add_argument("--test", type=Path, metavar="FILE", help="score the tree on this table")
    _add_outputs(grow, TREE_SUFFIXES, required=False)
    _add_settings(grow.add_argument_group("growing"))
    reading = _add_reading(grow)
    reading.add_argument(
        "--type", **_pairs("COLUMN=KIND", _KINDS), help=f"read as a {listing(_KINDS, 'or')}"
    )
    reading.add_argument("--order", **_pairs("COLUMN=A,B,C"), help="give categories an order")
    _add_writing(grow.add_argument_group("writing"))

    about = "Add a saved tree's answers to every row of a file."
    classify = commands.add_parser("classify", help=about, description=about)
    classify.add_argument("project", type=Path, metavar="PROJECT", help="a .cart file")
    classify.add_argument("file", type=Path, metavar="FILE", help="the table to classify")
    _add_outputs(classify, ROW_SUFFIXES, required=True)
    classify.add_argument("--looking-for", metavar="CLASS", help="in place of the project's")
    _add_cut_off(classify)
    classify.add_argument("--sort", action="store_true", help="put the likeliest rows first")
    classify.add_argument(
        "--top", default="", metavar="N|N%|flagged", help="sort, and keep just these rows"
    )

    about = "Say whether a saved tree still holds on a newer file."
    statuses = "The exit status is 0 if it passes, 2 if not, and 3 with too few rows to tell."
    check = commands.add_parser("check", help=about, description=f"{about} {statuses}")
    check.add_argument("project", type=Path, metavar="PROJECT", help="a .cart file")
    check.add_argument("file", type=Path, metavar="FILE", help="the newer table")
    _add_outputs(check, ROW_SUFFIXES, required=False)

    for each in (classify, check):
        each.add_argument(
            "--match", **_pairs("COLUMN=HEADING"), help="where a column has another name in FILE"
        )
        _add_reading(each)
        each.set_defaults(type=[], order=[])
    return parser


def _add_outputs(parser: Any, suffixes: tuple[str, ...], required: bool) -> None:
    about = f"a file to write, ending in {listing(suffixes, 'or')}; may be repeated"
    many = {"action": "append", "default": [], "required": required}
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=about, **many)


def _add_cut_off(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--cut-off", metavar="CUT", help='flag the top segments: 15%%, 500 or "find 90%%"')
    add("--value", type=_number, metavar="N", help="of a hit; with --cost, gives the profit")
    add("--cost", type=_number, metavar="N", help="of a contact; the best cut is the default")


def _add_settings(group: Any) -> None:
    usual = Settings()
    for name in (each.name for each in fields(Settings)):
        read, shape, about = _SETTINGS[name]
        if (default := getattr(usual, name)) is not None:
            about += f" (default: {default})"
        shape = shape or "|".join(CHOICES[name])
        group.add_argument(f"--{name.replace('_', '-')}", type=read, metavar=shape, help=about)


def _add_reading(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("reading FILE (each is worked out if not given)")
    add = group.add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--header-row", type=_whole, metavar="N", help="the row of headings; 0 if there is none")
    add("--separator", type=lambda t: _SEPARATORS.get(t, t), help="a character, or tab")
    add("--encoding", help="such as utf-8 or cp1252")
    add("--decimal", choices=[".", ","], metavar=".|,", help="the decimal mark")
    add("--date-order", choices=["day-first", "month-first"], help="how to read 03/04/2024")
    add("--keep-all-rows", action="store_true", help="even those that look like totals or notes")
    add("--quote", choices=['"', "'"], help="the character that may enclose a field")
    add("--plain-headings", action="store_true", help="name no column by its label or question")
    add("--ignore-formats", action="store_true", help="of SPSS, Stata, SAS and Parquet values")
    return group


def _add_writing(group: Any) -> None:
    add = group.add_argument
    add("--dialect", type=_dialect, choices=list(DIALECTS), help="of .sql (default: sqlite)")
    add("--table", metavar="NAME", help="the table that .sql selects from (default: data)")
    add("--subject", choices=get_args(Subject), help="what a picture shows (default: tree)")
    add("--page", choices=get_args(PageSize), help="a picture's size (default: auto)")
    add("--title", metavar="TEXT", help="a picture's own title; empty for none")
    add("--template", type=Path, metavar="FILE", help="the .potx or .pptx that slides are made on")
    add("--width", type=_number, metavar="MM", help="of a figure, in millimetres (default: 170)")
    add("--dpi", type=_whole, choices=RESOLUTIONS, help="of a figure as .png (default: 300)")
    add("--greyscale", action="store_true", help="pictures without colour")
    add("--tree-only", action="store_true", help="leave the rows out of .cart, for sharing")
    add("--replace-edits", action="store_true", help="write over a .cart that was edited by hand")


def _pairs(shape: str, choices: tuple[str, ...] = ()) -> dict[str, Any]:
    def read(text: str) -> tuple[str, str]:
        name, _, value = text.rpartition("=") if choices else text.partition("=")
        if not (name and value) or (choices and value not in choices):
            kinds = f" with {listing(choices, 'or')}" if choices else ""
            raise argparse.ArgumentTypeError(f"needs {shape}{kinds}, not {text}")
        return name, value

    return {"type": read, "action": "append", "default": [], "metavar": shape}


def _dialect(text: str) -> str:
    """Also by the name that users know."""
    keys = {title.lower(): key for key, title in DIALECTS.items()} | {"tsql": "sqlserver"}
    return keys.get(text.lower(), text.lower())


def _whole(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs a whole number, not {text}") from None


def _number(text: str) -> float:
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise argparse.ArgumentTypeError(f"needs a number such as 0.25, not {text}") from None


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
        raise argparse.ArgumentTypeError(f"needs {shape}, not {text}")
    return numbers


def _priors(text: str) -> object:
    return _numbers_by_name(text, "CLASS=SHARE,...") if "=" in text else text


def _costs(text: str) -> dict[tuple[str, ...], float]:
    costs = _numbers_by_name(text, "TRUTH:ANSWER=COST,...")
    if any(pair.count(":") != 1 for pair in costs):
        raise argparse.ArgumentTypeError(f"needs TRUTH:ANSWER=COST,..., not {text}")
    return {tuple(pair.split(":")): cost for pair, cost in costs.items()}


def _column(text: str) -> str:
    return NO_COLUMN if text.lower() == "none" else text


def _ranges(text: str) -> object:
    if text.isdecimal():
        return _whole(text)
    return tuple(_number(part) for part in text.split(",") if part.strip())


# For each setting: what reads it, its shape (none if it has CHOICES), and its help.
_SETTINGS: dict[str, tuple[Callable[[str], object], str, str]] = {
    "method": (str.lower, "", "how the tree is grown"),
    "criterion": (str.lower, "", "how a split's gain is measured"),
    "category_splits": (str.lower, "", "two groups of values, or a branch for each"),
    "max_depth": (_whole, "N", "the most splits on the way to a leaf"),
    "min_split": (_whole, "N", "the rows that a node needs to be split"),
    "min_leaf": (_whole, "N", "the rows that each leaf needs"),
    "prune": (str.lower, "", "how the tree's size is chosen"),
    "leaves": (_whole, "N", "the most leaves wanted; replaces --prune"),
    "blanks": (str.lower, "", "how rows with a blank find their branch"),
    "priors": (_priors, "auto|data|equal|CLASS=SHARE,...", "how common each class really is"),
    "costs": (_costs, "TRUTH:ANSWER=COST,...", "what mistakes cost, where it is not 1"),
    "folds": (_whole, "N", "the parts that the rows are dealt into for checking"),
    "seed": (_whole, "N", "fixes how the rows are dealt"),
    "holdout": (_number, "SHARE", "the share of rows kept aside for the score"),
    "ranges": (_ranges, "N|CUT,...", "predict a number in N ranges, or in ranges with these cuts"),
    "many_values": (str.lower, "", "whether a column's many values count against it"),
    "outcome": (str.lower, "", "whether a target of numbers holds classes or an amount"),
    "groups": (_column, "auto|none|COLUMN", "the column whose rows stay together in any check"),
    "counts": (_column, "auto|none|COLUMN", "the column that says how many rows each stands for"),
    "weights": (_column, "auto|none|COLUMN", "the column of weights"),
    "latest": (_column, "COLUMN", "hold out the rows that are latest by this column"),
    "confidence": (_number, "SHARE", "for c4.5: the lower, the more is pruned"),
}
