"""The one slide that says why the result has moved in a newer file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cartstudio.diagram.shapes import Box, Group, Label, Shape
from cartstudio.diagram.text import elide, wrap
from cartstudio.diagram.theme import LIGHT, blend
from cartstudio.diagram.tree.layout import Frame
from cartstudio.errors import CartStudioError
from cartstudio.export.pictures.page import NO_LEGEND, PageFormat, TitledPage
from cartstudio.export.pictures.writing import ensure_qt
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.project.checking import Checked
from cartstudio.project.state import Project
from cartstudio.tree.drift.movement import Change
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.movement import MovementWords, slide_footnote
from cartstudio.wording.names import row_words

_HEADING_SIZE = 22
_TEXT_SIZE = 18
_LINE = 24
_BAR = 20
_TALLEST_STEP = 130
_ROOM_FOR_A_FIGURE = 120
_ROOM_FOR_A_PERIOD = 60
_LEFT_SHARE = 0.38
_BETWEEN = 56
_PALE = blend(LIGHT.paper, LIGHT.accent, 0.45)


def write_movement_slide(
    project: Project, checked: Checked, path: Path, template: Path | None, progress: Progress
) -> None:
    from cartstudio.export.pictures.slides import write_slides
    from cartstudio.export.pictures.template import Template

    ensure_qt()
    master = Template.open(template) if template else Template.own(PageFormat.named("slide"))
    paper = master.paper if template else master.paper.with_tall_title()
    page = movement_page(project, checked, paper)
    with replacing(path, [*checked.inputs, *filter(None, [template])]) as draft:
        write_slides([page], master, draft, progress)
        progress.check()


def movement_page(project: Project, checked: Checked, paper: PageFormat) -> TitledPage:
    if checked.movement is None:
        raise CartStudioError(
            _("There is no slide, as this file has no true answers that compare with training's.")
        )
    words = MovementWords(checked.movement, row_words(project))
    foot = slide_footnote(project, checked, words)
    left, top, width, height = paper.room(NO_LEGEND, foot)
    divide = width * _LEFT_SHARE
    shapes = [
        *_parts(words, (left, top, divide, height)),
        *_places(words, (left + divide + _BETWEEN, top, width - divide - _BETWEEN, height)),
    ]
    return TitledPage.of(paper, LIGHT, words.title(), Group(shapes), foot)


@dataclass(frozen=True)
class _Scale:
    """Bars on one scale, which takes in zero so that their lengths are true."""

    left: float
    least: float
    pixels_a_unit: float

    @classmethod
    def over(cls, values: Sequence[float], left: float, width: float) -> "_Scale":
        least = min(0, *values)
        return cls(left, least, (width - _ROOM_FOR_A_FIGURE) / (max(0, *values) - least or 1))

    def bar(self, start: float, stop: float, y: float, colour: str, text: str) -> list[Shape]:
        low, high = sorted(self.left + (v - self.least) * self.pixels_a_unit for v in (start, stop))
        box = Box(low, y - _BAR / 2, max(high - low, 2), _BAR, colour)
        return [box, _text(high + 10, y, text, bold=True)]


def _parts(words: MovementWords, frame: Frame) -> Iterator[Shape]:
    """Yield a waterfall from the earlier result to the newer one."""
    left, top, width, height = frame
    movement = words.movement
    then, now = movement.overall.then, movement.overall.now
    mixed = then + movement.mix
    steps = [
        (_then(), 0.0, then, LIGHT.branch, words.figure(then)),
        (_("A different mix of segments"), then, mixed, _PALE, words.difference(movement.mix)),
        (_("Change within the segments"), mixed, now, _PALE, words.difference(movement.within)),
        (_now(), 0.0, now, LIGHT.accent, words.figure(now)),
    ]
    yield from _heading(_("What the change is made of"), frame)
    scale = _Scale.over([then, mixed, now], left, width)
    step = min((height - 3 * _LINE) / len(steps), _TALLEST_STEP)
    for at, (name, start, stop, colour, figure) in enumerate(steps):
        y = top + 3 * _LINE + at * step
        yield _text(left, y, elide(name, width, _TEXT_SIZE))
        yield from scale.bar(start, stop, y + _LINE + 4, colour, figure)


def _places(words: MovementWords, frame: Frame) -> Iterator[Shape]:
    """Give each place then and now, and then the other rows."""
    left, top, width, height = frame
    movement = words.movement
    yield from _heading(_("Where it changed most"), frame)
    y = top + 3 * _LINE
    if not movement.places:
        for at, line in enumerate(wrap(words.no_place(), width, _TEXT_SIZE, most_lines=4)):
            yield _text(left, y + at * _LINE, line)
        return
    groups = [(words.rule(place), place.change, LIGHT.accent) for place in movement.places]
    if movement.elsewhere:
        groups.append((_("Everywhere else"), movement.elsewhere, _PALE))
    figures = [each for _name, change, _colour in groups for each in (change.then, change.now)]
    scale = _Scale.over(figures, left + _ROOM_FOR_A_PERIOD, width - _ROOM_FOR_A_PERIOD)
    captions = [
        _("{rule} ({rows} now)", rule=name, rows=words.rows.counted(change.rows_now))
        for name, change, _colour in groups
    ]
    # Each group takes two lines for its bars and half a line below them.
    room = height / _LINE - 2 - 2.5 * len(groups)
    wrapped = _sharing_lines(captions, width, int(room))
    gap = min((room - sum(map(len, wrapped))) / len(groups), 1.5) + 0.5
    for lines, (_name, change, colour) in zip(wrapped, groups, strict=True):
        for at, line in enumerate(lines):
            yield _text(left, y + at * _LINE, line)
        yield from _pair(words, change, scale, (left, y + len(lines) * _LINE + 4), colour)
        y += (len(lines) + 2 + gap) * _LINE


def _sharing_lines(texts: Sequence[str], width: float, room: int) -> list[list[str]]:
    """Return the texts wrapped within so many lines in all. Only the longest are shortened."""
    for most in range(max(room, 1), 0, -1):
        wrapped = [wrap(text, width, _TEXT_SIZE, most_lines=most) for text in texts]
        if sum(map(len, wrapped)) <= room:
            break
    return wrapped


def _pair(
    words: MovementWords, change: Change, scale: _Scale, corner: tuple[float, float], colour: str
) -> Iterator[Shape]:
    left, y = corner
    bars = (_then(), change.then, LIGHT.branch), (_now(), change.now, colour)
    for at, (period, value, fill) in enumerate(bars):
        yield Label(left, y + at * _LINE, period, _TEXT_SIZE - 2, LIGHT.muted, anchor="start")
        yield from scale.bar(0, value, y + at * _LINE, fill, words.figure(value))


def _heading(text: str, frame: Frame) -> list[Shape]:
    left, top, width = frame[:3]
    title = Label(left, top + 14, text, _HEADING_SIZE, LIGHT.ink, bold=True, anchor="start")
    return [title, Box(left, top + 36, width, 1, LIGHT.line)]


def _text(x: float, y: float, text: str, bold: bool = False) -> Label:
    return Label(x, y, text, _TEXT_SIZE, LIGHT.ink, bold=bold, anchor="start")


def _then() -> str:
    return pgettext("in the earlier file", "Then")


def _now() -> str:
    return pgettext("in the newer file", "Now")
