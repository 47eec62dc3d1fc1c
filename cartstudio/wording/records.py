"""What a record's card says: its answer, what that rests on, and what would change it."""

import math

from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import Allowed
from cartstudio.tree.explain.counterfactuals import Change, Counterfactual
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.finding import score_line
from cartstudio.wording.lists import listing, named
from cartstudio.wording.names import ROW_WORDS, column_name, row_words, target_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.own_words import value_titles
from cartstudio.wording.segments import segment_title
from cartstudio.wording.values import flag_text, quantity_text

_MOST_WORDS = 4  # A longer heading needs quotes, to be read as a name.
_MOST_CHANGES = 2
_MOST_VALUES = 4  # Any more categories are only counted.


def record_answer(project: Project, leaf: int, row: int | None, title: str = "") -> str:
    """Return the answer in a sentence. A real row goes by its title, or else by its number."""
    rows = row_words(project)
    who = _("This record") if rows is ROW_WORDS["row"] else rows.this
    if row is not None:
        who = _("Row {number}", number=str(project.grown.recipe.table.row_numbers[row]))
    is_real = bool(title) or row is not None
    return words_for(project.tree).record_answer(leaf, project.looking_for, title or who, is_real)


def record_facts(project: Project, leaf: int, row: int | None) -> list[str]:
    """Sentences on a real row's own outcome, and on the rows behind the answer."""
    words = words_for(project.tree)
    facts = [] if row is None else [words.truth(project.grown.model.data, row)]
    if count := int(project.tree.rows[leaf]):
        rows = row_words(project).counted(count)
        return [*facts, words.record_support(leaf, project.looking_for, rows)]
    return [*facts, _("No training row was like it.")]


def segment_sentence(project: Project, leaf: int) -> str:
    """Which line of the table of segments a leaf is, and whether it is flagged."""
    segment = segment_title(project.segments, leaf)
    flagging = project.assessment.flagging
    if flagging and flagging.is_flagged[leaf]:
        return _("That is {segment}, which is flagged.", segment=segment)
    return _("That is {segment}.", segment=segment)


def card_footnote(project: Project) -> str:
    """What someone who is sent a card must know about the tree behind it."""
    source = _(
        "From a decision tree for {target}, grown on {rows}.",
        target=named(target_name(project.tree)),
        rows=row_words(project).counted(int(project.tree.rows[0])),
    )
    weighing = words_for(project.tree).weighing_note()
    notes = source, score_line(project), weighing and _("{note}.", note=weighing), cause_caution()
    return " ".join(filter(None, notes))


def cause_caution() -> str:
    return _("This describes the tree, and does not show what causes the result.")


def no_change_sentence(has_locks: bool) -> str:
    if has_locks:
        return _("No change to the unlocked columns makes a real difference.")
    return _("No segment of a fair size has a really different answer.")


def what_if(project: Project, found: Counterfactual) -> str:
    """`If Bill were 43.35 or less, it would be Adelie.`"""
    tree = project.tree
    places = {
        "changes": changes_text(tree, found),
        "answer": words_for(tree).would_be(found.node, project.looking_for),
    }
    if (flagging := project.assessment.flagging) is None:
        return _("If {changes}, it would be {answer}.", **places)
    if flagging.is_flagged[found.node]:
        return _("If {changes}, it would be {answer}, and flagged.", **places)
    return _("If {changes}, it would be {answer}, and no longer flagged.", **places)


def brief_what_if(project: Project, found: Counterfactual) -> str:
    """As `what_if`, but changes that would not fit in a line are only counted."""
    if len(found.changes) <= _MOST_CHANGES:
        return what_if(project, found)
    return ngettext(
        "It would take {count} change to make it {answer}.",
        "It would take {count} changes to make it {answer}.",
        len(found.changes),
        answer=words_for(project.tree).would_be(found.node, project.looking_for),
    )


def changes_text(tree: Tree, found: Counterfactual) -> str:
    """Return the clauses that follow "if". Each states the whole range of values that would do."""
    return listing([_change_text(tree, change) for change in found.changes])


def _change_text(tree: Tree, change: Change) -> str:
    column, allowed = change
    name = column_name(tree, column.name)
    if len(name.split()) > _MOST_WORDS or "?" in name:
        name = named(name)
    if not allowed.has_values:
        return _("{column} were blank", column=name)
    if allowed.categories is not None:
        return _among(name, column, allowed)
    if allowed.is_unbounded:
        return _("{column} were not blank", column=name)
    if column.is_flag and allowed.holds(0) != allowed.holds(1):
        return _("{column} were {value}", column=name, value=flag_text(allowed.holds(1)))
    return _within(name, column, allowed.low, allowed.high)


def _among(name: str, column: Column, allowed: Allowed) -> str:
    names = value_titles(column, allowed.names(column))
    kept = set(names)
    others = [each for each in value_titles(column, column.categories) if each not in kept]
    if len(names) > 3 and 0 < len(others) < len(names):
        listed = listing(others, "or", _MOST_VALUES)
        return _("{column} were anything but {value}", column=name, value=listed)
    return _("{column} were {value}", column=name, value=listing(names, "or", _MOST_VALUES))


def _within(name: str, column: Column, low: float, high: float) -> str:
    """The range holds the values above `low`, up to and with `high`."""
    is_date = column.kind in ("date", "time")
    first = low // 1 + 1
    is_whole = column.is_whole and not first > high
    places = {
        "column": name,
        "low": quantity_text(column, first if is_whole else low),
        "high": quantity_text(column, high // 1 if is_whole else high),
    }
    if math.isinf(low):
        if is_date:
            return _("{column} were {high} or earlier", **places)
        return _("{column} were {high} or less", **places)
    if math.isinf(high):
        if is_date and is_whole:
            return _("{column} were {low} or later", **places)
        if is_date:
            return _("{column} were after {low}", **places)
        if is_whole:
            return _("{column} were {low} or more", **places)
        return _("{column} were over {low}", **places)
    if is_whole and places["low"] == places["high"]:
        return _("{column} were {value}", column=name, value=places["low"])
    if is_whole:
        return _("{column} were from {low} to {high}", **places)
    if is_date:
        return _("{column} were after {low}, up to {high}", **places)
    return _("{column} were over {low}, up to {high}", **places)
