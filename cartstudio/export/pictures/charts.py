"""One chart of accuracy as a picture file."""

from pathlib import Path

from cartstudio.diagram.chart import ChartDiagram
from cartstudio.diagram.painting import png_bytes
from cartstudio.diagram.shapes import Box, Group, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, wrap
from cartstudio.diagram.theme import LIGHT
from cartstudio.export.pictures.paper import pdf_bytes
from cartstudio.export.pictures.svg import svg_text
from cartstudio.export.pictures.writing import image_for
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart

_WIDTH = 480
_HEIGHT = 400
_MARGIN = 16
_TITLE = 44
_LINE = 17
_SCALE = 1.6  # An image then has over 300 dots to the inch when printed 5 inches wide.


def chart_formats() -> dict[str, str]:
    """Return the suffixes that a chart can be written with, by their names in a file dialog."""
    return {_("PNG image"): ".png", _("SVG drawing"): ".svg", "PDF": ".pdf"}


def chart_picture(chart: Chart) -> Picture:
    """Return the chart with its title and caption."""
    caption = wrap(chart.caption, _WIDTH, SMALL, most_lines=3)
    below = _TITLE + _HEIGHT + _LINE
    width = _WIDTH + 2 * _MARGIN
    height = below + _LINE * len(caption)
    shapes: list[Shape] = [
        Box(0, 0, width, height, LIGHT.paper),
        Label(_MARGIN, 24, chart.title, 16, LIGHT.ink, bold=True, anchor="start"),
        Group(ChartDiagram(chart, LIGHT, _WIDTH, _HEIGHT).picture().shapes, _MARGIN, _TITLE),
    ]
    for at, line in enumerate(caption):
        shapes.append(Label(_MARGIN, below + at * _LINE, line, SMALL, LIGHT.muted, anchor="start"))
    return Picture(width * _SCALE, height * _SCALE, [Group(shapes, scale=_SCALE)])


def write_chart(chart: Chart, path: Path, inputs: tuple[Path, ...], progress: Progress) -> None:
    """The path ends in one of the `chart_formats`."""
    picture = chart_picture(chart)
    with replacing(path, inputs) as draft:
        match path.suffix.lower():
            case ".png":
                draft.write_bytes(png_bytes(image_for(picture)))
            case ".pdf":
                draft.write_bytes(pdf_bytes([picture], picture, chart.title, progress))
            case _:
                draft.write_text(svg_text(picture), "utf-8")
