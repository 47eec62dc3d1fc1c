"""The table of segments in words. `at` is a segment's place in the ranking, counted from 0."""

import pandas as pd

from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.leaves import FEW_ROWS
from cartstudio.tree.explain.segments import Segments, class_wanted
from cartstudio.wording.catalogue import _
from cartstudio.wording.conditions import Style
from cartstudio.wording.names import ROW_WORDS, RowWords, column_name, target_name
from cartstudio.wording.numbers import decimal, percent, whole
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import clause_for, condition_text, condition_texts_of_leaves
from cartstudio.wording.values import range_text, sought_name


def segments(tree: Tree, looking_for: object = None) -> pd.DataFrame:
    """Return the leaves as a table, best first: by the chance of a class, or by their mean."""
    return segment_frame(Segments(tree, class_wanted(tree, looking_for)))


def segment_frame(segments: Segments) -> pd.DataFrame:
    """Return the table with its figures unrounded."""
    rules = condition_texts_of_leaves(segments.tree)
    return segments.table({leaf: rule or _("All rows") for leaf, rule in rules})


def segment_subject(segments: Segments) -> str:
    """Return the name of the class that is wanted or, failing that, of the target."""
    target = segments.tree.schema.target
    return (
        target_name(segments.tree)
        if segments.wanted is None
        else sought_name(target, segments.wanted)
    )


def segment_title(segments: Segments, leaf: int) -> str:
    """Return a leaf as a sentence names it: `segment 2 (Call first)`."""
    rank = int(segments.ranks[leaf])
    title = _("segment {number}", number=str(rank))
    return f"{title} ({name})" if (name := segments.names.get(rank - 1)) else title


def segment_rule(
    segments: Segments, at: int, most_values: int | None = None, style: Style = "signs"
) -> str:
    conditions = conditions_at(segments.tree, int(segments.leaves[at]))
    return condition_text(segments.tree, conditions, most_values, style) or _("All rows")


def segment_chips(segments: Segments, at: int, most_values: int) -> list[tuple[str, str]]:
    """Word each condition as a column's name and its values: `Tenure` and `≤ 15`."""
    tree = segments.tree
    chips = [
        (
            column_name(tree, tree.schema.columns[number].name),
            clause_for(tree, number, allowed, most_values, is_bare=True).text,
        )
        for number, allowed in conditions_at(tree, int(segments.leaves[at])).items()
    ]
    return chips or [(_("All rows"), "")]


def ranking_note(segments: Segments) -> str:
    """Say why a segment stands above one with a higher share. It is empty if none does."""
    return words_for(segments.tree).ranking_note(segments)


def segment_headings(segments: Segments, rows: RowWords = ROW_WORDS["row"]) -> tuple[str, ...]:
    if not segments.is_ranked:
        return _("Segment"), _("Who"), rows.heading, _("Share"), _("Likely range"), _("Predicts")
    words = words_for(segments.tree)
    first = (
        _("Rank"),
        _("Who"),
        rows.heading,
        *words.segment_headings(segments),
        *words.further_cells(0),
    )
    if not segments.has_total:
        return *first, _("Rows so far")
    return *first, _("Lift"), *(heading for heading, _share in words.running_shares(segments, 0))


def segment_cells(
    segments: Segments, at: int, most_values: int | None = None, style: Style = "signs"
) -> tuple[str, ...]:
    """Give the cells of one line under `segment_headings`."""
    who = _named(segments, at, segment_rule(segments, at, most_values, style))
    if mix := words_for(segments.tree).mix(int(segments.leaves[at])):
        who = _("{rule} ({mix})", rule=who, mix=mix)
    return segment_figures(segments, at, who)


def segment_figures(segments: Segments, at: int, who: str = "") -> tuple[str, ...]:
    """Return the same line as `segment_cells` but without the rule, which is slow to word."""
    words = words_for(segments.tree)
    rows = int(segments.rows[at])
    # Translators: this marks a number of rows that is too small to trust.
    cells = [str(at + 1), who, _("only {count}", count=rows) if rows < FEW_ROWS else whole(rows)]
    leaf = int(segments.leaves[at])
    if rows:
        low, high = (words.range_end(end[at]) for end in segments.spreads or segments.ranges)
        cells += [words.measure_at(leaf, segments.wanted), range_text(low, high)]
    else:
        cells += ["", ""]
    cells += [text if rows else "" for text in words.further_cells(leaf).values()]
    if not segments.is_ranked:
        return *cells, words.label(leaf)
    if not segments.has_total:
        return *cells, percent(segments.rows_so_far[at])
    cells.append(f"{decimal(segments.lifts[at], 1)}×" if rows else "")
    return *cells, *(percent(share) for _heading, share in words.running_shares(segments, at))


def _named(segments: Segments, at: int, rule: str) -> str:
    name = segments.names.get(at)
    return _("{name}: {rule}", name=name, rule=rule) if name else rule
