"""The answer on one page: bars for the columns that matter most, and cards for the top segments."""

import numpy as np

from cartstudio.diagram.bars import mix_bar
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.shapes import Box, Group, Label, Lines, Shape
from cartstudio.diagram.text import SMALL, elide, width_of, wrap, wrap_whole
from cartstudio.diagram.theme import LIGHT, Theme, blend
from cartstudio.export.pictures.page import NO_LEGEND, PageFormat, TitledPage
from cartstudio.project.state import Project
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.answer import (
    Action,
    Bar,
    Card,
    ColumnBars,
    action,
    answer_footnote,
    bars_caption,
    bars_heading,
    column_bars,
    overall_label,
)
from cartstudio.wording.catalogue import _

_GUTTER = 64.0
_HEADING = 44.0  # This is the height from a half's top to its bars or cards.
_LARGEST_TYPE = 17
_FIGURE, _ANSWER, _ROWS = 32, 17, 14  # These are the sizes of the type at the left of a card.
_LINE = 1.32  # This is a line's height, in font sizes.
_WIDEST_PITCH = 38.0  # This is the distance from one bar to the next.
_NAME_PITCHES = 1.35  # A column's name takes the height of this many bars.
_PADDING = 18.0  # This is the space beside the text in a card.
_INSET = 9.0  # This is the space above and below that text.
_GAP = 12.0  # This is the gap between cards.
_TALLEST_CARD = 132.0
_MOST_REACH_LINES = 7  # A longer text under the cards is set smaller.
_MIX = 16.0  # This is the height of the bar of a card's whole mix.


def answer_page(
    project: Project, paper: PageFormat, look: Look, title: str, fails_on: str
) -> TitledPage:
    theme = look.theme
    foot = answer_footnote(project, fails_on)
    left, top, width, height = paper.room(NO_LEGEND, foot)
    height -= 6
    if columns := column_bars(project):
        half = (width - _GUTTER) / 2
        shapes: list[Shape] = [
            *_bars(columns, project, look, half, height),
            Lines(np.array([[width / 2, width / 2, 0, height]]), theme.line),
            Group(_segments(action(project), project.segments, look, half, height), width - half),
        ]
    else:
        told = action(project)
        key = _class_key(look, width) if any(card.mix for card in told.cards) else []
        head = max([0, *(each.y + 24 for each in key)])
        shapes = [
            Group(_segments(told, project.segments, look, width, height - head), y=head),
            *key,
        ]
    return TitledPage.of(paper, theme, title, Group(shapes, left, top), foot)


def _bars(
    columns: list[ColumnBars], project: Project, look: Look, width: float, height: float
) -> list[Shape]:
    """Every bar has one scale, which starts from zero."""
    theme = look.theme
    segments = project.segments
    bars = [bar for column in columns for bar in column.bars]
    key = _class_key(look, width) if bars[0].mix else []
    foot = max([20, *(each.y + 24 for each in key)])
    pitch = min(
        (height - _HEADING - foot) / (len(bars) + _NAME_PITCHES * len(columns)), _WIDEST_PITCH
    )
    size = int(np.clip(pitch * 0.56, SMALL, _LARGEST_TYPE - 1))
    start = min(max(width_of(bar.label, size) for bar in bars) + 16, 0.45 * width)
    span = width - start - max(width_of(bar.text, size, True) for bar in bars) - 14
    ends = [0, segments.overall if segments.is_ranked else 0, *(bar.size for bar in bars)]

    def x_of(amount: float) -> float:
        return start + span * (amount - min(ends)) / (max(ends) - min(ends) or 1)

    overall = x_of(segments.overall)
    shapes = _captioned(bars_heading(project), bars_caption(segments), width, theme)
    y = _HEADING - 8
    for column in columns:
        y += _NAME_PITCHES * pitch
        name = _heading(column.name, column.among, width, size + 1, theme)
        drawn: list[Shape] = [Group([name], y=y - pitch / 2 - 12)]
        top = y
        for bar in column.bars:
            low, high = sorted((x_of(0), x_of(bar.size)))
            fill = _bar_colour(bar, segments, look)
            frame = low, y + 0.14 * pitch, max(high - low, 1), 0.72 * pitch
            drawn += _mix_bar(bar.mix, look, *frame) or [Box(*frame, fill, radius=3)]
            middle = y + pitch / 2
            drawn += _bar_label(bar.label, start - 12, middle, size, pitch, theme)
            x = high + 8
            length = width_of(bar.text, size, True)
            if segments.is_ranked and high < overall < x + length + 4:
                x = overall + 8  # The line would run through the figure.
                # There a negative figure would seem to be the line's, so it goes to its bar's tip.
                if bar.size < 0 and start + length + 8 < low:
                    x = low - length - 8
                elif bar.size < 0 and length + 16 < high - low:
                    x = low + 8
            drawn.append(Label(x, middle, bar.text, size, theme.ink, bold=True, anchor="start"))
            y += pitch
        if segments.is_ranked:
            drawn.append(Lines(np.array([[overall, overall, top, y]]), theme.muted, dashed=True))
        shapes.append(Group(drawn, name=column.name))
    if segments.is_ranked:
        text = overall_label(segments)
        shapes.append(Label(overall, y + 13, text, max(size - 2, SMALL), theme.muted))
    if key:
        shapes.append(Group(list[Shape](key), y=y + 12, name=_("Legend")))
    return shapes


def _mix_bar(mix: list[float], look: Look, *frame: float) -> list[Shape]:
    return mix_bar(list(zip(mix, look.colours, strict=False)), *frame)


def _class_key(look: Look, width: float) -> list[Group]:
    """Return a patch and a name for each class, in as many lines as they need."""
    entries = []
    x = y = 0.0
    for name, colour in zip(look.names, look.colours, strict=True):
        name = elide(name, width / 2, SMALL)
        length = 16 + width_of(name, SMALL)
        if x + length > width:
            x = 0.0
            y += _LINE * SMALL
        text = Label(16, 6, name, SMALL, look.theme.ink, anchor="start")
        entries.append(Group([Box(0, 0, 12, 12, colour, radius=2), text], x, y))
        x += length + 14
    return entries


def _bar_label(
    text: str, width: float, y: float, size: int, pitch: float, theme: Theme
) -> list[Shape]:
    """A long label is set smaller, and on two lines if there is room."""
    if width_of(text, size) > width:
        size = SMALL
    lines = wrap(text, width, size, most_lines=2 if pitch >= 2 * _LINE * size - 2 else 1)
    return _paragraph(lines, 0, y - len(lines) * _LINE * size / 2, size, theme.ink)


def _bar_colour(bar: Bar, segments: Segments, look: Look) -> str:
    if bar.answer is not None:
        return look.colours[bar.answer]
    return (
        look.tints[-1]
        if look.is_upper(bar.size, segments.overall)
        else blend(look.tints[0], look.theme.ink, 0.1)
    )


def _segments(
    told: Action, segments: Segments, look: Look, width: float, height: float
) -> list[Shape]:
    theme = look.theme
    size = _LARGEST_TYPE + 1 if height > 480 else _LARGEST_TYPE - 3
    while size > SMALL and len(wrap_whole(told.reach, width, size)) > _MOST_REACH_LINES:
        size -= 1
    reach = wrap(told.reach, width, size, most_lines=_MOST_REACH_LINES)
    room = height - _HEADING - len(reach) * _LINE * size - 8
    depth = min(room / max(len(told.cards), 1) - _GAP, _TALLEST_CARD)
    widest = max((_figure_width(card) for card in told.cards), default=0)
    indent = min(widest + 2 * _PADDING + 6, 0.4 * width)
    above = depth - _MIX * any(card.mix for card in told.cards)
    type_size = min((_fitting_size(card, width - indent, above) for card in told.cards), default=0)
    shapes = [_heading(told.heading, "", width, 20, theme)]
    y = _HEADING
    for card in told.cards:
        fill = _card_colour(card, segments, look)
        lines = _condition_lines(card, width - indent, type_size, theme)
        drawn = [
            Box(0, 0, width, depth, fill, radius=10),
            *_figure(card, indent - 1.5 * _PADDING, above, theme),
            Group(_stacked(lines, above, type_size, theme), indent),
            *_mix_bar(card.mix, look, _PADDING, above - _INSET, width - 2 * _PADDING, _MIX),
        ]
        shapes.append(Group(drawn, y=y, name=card.name or _("Segment")))
        y += depth + _GAP
    return [*shapes, *_paragraph(reach, 0, y + 6, size, theme.ink)]


def _card_colour(card: Card, segments: Segments, look: Look) -> str:
    if not card.is_taken:
        return look.theme.panel
    if segments.is_ranked:
        return blend(look.theme.paper, look.tints[-1], 0.25)
    return look.tints[look.colour_number(segments.tree, card.leaf)]


def _figure_width(card: Card) -> float:
    widths = width_of(card.figure, _FIGURE, True), width_of(card.answer, _ANSWER, True)
    return max(*widths, width_of(card.rows, _ROWS))


def _figure(card: Card, width: float, depth: float, theme: Theme) -> list[Shape]:
    """Return the card's figure, above its class if it has one, and its rows."""
    zoom = min(depth / 100, width / (width_of(card.figure, _FIGURE, True) or 1), 1)
    parts = (card.figure, _FIGURE, True), (card.answer, _ANSWER, True), (card.rows, _ROWS, False)
    lines = [(text, max(int(size * zoom), SMALL), bold) for text, size, bold in parts if text]
    y = (depth - _LINE * sum(size for _text, size, _bold in lines)) / 2
    shapes = list[Shape]()
    for text, size, bold in lines:
        colour = theme.ink if bold else theme.muted
        shown = elide(text, width + 1, size, bold)
        shapes.append(
            Label(_PADDING, y + _LINE * size / 2, shown, size, colour, bold=bold, anchor="start")
        )
        y += _LINE * size
    return shapes


def _fitting_size(card: Card, width: float, depth: float) -> int:
    """Return the largest type in which all of the card's conditions show, or else the smallest."""
    for size in range(_LARGEST_TYPE - 1, SMALL, -1):
        if len(_condition_lines(card, width, size, LIGHT)) <= _lines_in(depth, size):
            return size
    return SMALL


def _lines_in(depth: float, size: int) -> int:
    return max(int((depth - 2 * _INSET) / (_LINE * size)), 2)


def _condition_lines(card: Card, width: float, size: int, theme: Theme) -> list[Label]:
    """Each column's name is followed by its values in bold, on the same line if they fit there."""
    width -= _PADDING

    def line(text: str, bold: bool, x: float = 0, tail: Label | None = None) -> Label:
        return Label(x, 0, text, size, theme.ink, bold=bold, anchor="start", tail=tail)

    lines = [line(elide(card.name, width, size, True), True)] if card.name else []
    for name, values in card.conditions:
        *first, last = wrap(name, width, size)
        lines += [line(text, False) for text in first]
        x = width_of(f"{last} ", size)
        if x + width_of(values, size, True) <= width:
            lines.append(line(last, False, tail=line(values, True, x)))
        else:
            lines += [line(last, False), *(line(t, True) for t in wrap(values, width, size, True))]
    return lines


def _stacked(lines: list[Label], depth: float, size: int, theme: Theme) -> list[Shape]:
    """Return the lines in the middle of a card.

    The last says so if there is no room for them all.
    """
    if len(lines) > (most := _lines_in(depth, size)):
        more = _("… and more; see the table of segments")
        lines = [*lines[: most - 1], Label(0, 0, more, size, theme.muted, anchor="start")]
    first = (depth - (len(lines) - 1) * _LINE * size) / 2
    return [Group([line], y=first + at * _LINE * size) for at, line in enumerate(lines)]


def _captioned(text: str, caption: str, width: float, theme: Theme) -> list[Shape]:
    """A caption that has no room beside its heading goes under it."""
    if width_of(text, 20, True) + 10 + width_of(caption, SMALL) <= width:
        return [_heading(text, caption, width, 20, theme)]
    under = _paragraph([elide(caption, width, SMALL)], 0, 25, SMALL, theme.muted)
    return [_heading(text, "", width, 20, theme), *under]


def _heading(text: str, remark: str, width: float, size: int, theme: Theme) -> Shape:
    text = elide(text, width * (0.6 if remark else 1), size, True)
    x = width_of(text, size, True) + 10
    small = max(size - 5, SMALL)
    while small > SMALL and width_of(remark, small) > width - x:
        small -= 1
    tail = Label(x, 12, elide(remark, width - x, small), small, theme.muted, anchor="start")
    return Label(
        0, 12, text, size, theme.ink, bold=True, anchor="start", tail=tail if remark else None
    )


def _paragraph(lines: list[str], x: float, top: float, size: int, colour: str) -> list[Shape]:
    return [
        Label(x, top + (at + 0.5) * _LINE * size, line, size, colour, anchor="start")
        for at, line in enumerate(lines)
    ]
