import re
import xml.etree.ElementTree as ElementTree
from html.parser import HTMLParser
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pptx import Presentation
from pypdf import PdfReader
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from cartstudio import CartStudioError, Settings
from cartstudio.data.reading import read_pasted
from cartstudio.diagram.looks import look_of
from cartstudio.diagram.shapes import Box, Group, Label
from cartstudio.diagram.text import width_of
from cartstudio.diagram.tree.fitting import CLASSIC, layout_of
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.page import POINTS_A_PIXEL
from cartstudio.export.pictures.writing import pictures_of
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from tests.diagram.styles import STYLES
from tests.tables import grown, mixed_table, mixed_tables, penguins, routing_settings

pytestmark = pytest.mark.usefixtures("qapp")
ODD_CLASSES = ["<15", "<b>x</b>", "R&D", "=1+1"]


def project_of(frame, target="y", **settings):
    table = read_pasted(frame.to_csv(sep="\t", index=False))
    return grow_project(Recipe(table, target, Settings(**settings)), Progress())


@pytest.fixture(scope="module")
def birds():
    return project_of(penguins(), "species", leaves=4)


@pytest.fixture(scope="module")
def large():
    return project_of(mixed_table(0, rows=400, classes=3), prune="none")


def flattened(shapes, x=0.0, y=0.0, scale=1.0):
    """Each box and label with where it lands and its scale."""
    for shape in shapes:
        if isinstance(shape, Group):
            yield from flattened(
                shape.shapes, x + shape.x * scale, y + shape.y * scale, scale * shape.scale
            )
        elif isinstance(shape, Box | Label):
            if isinstance(shape, Label) and shape.tail:
                yield from flattened([shape.tail], x, y, scale)
            if isinstance(shape, Box):
                rect = QRectF(shape.x, shape.y, shape.width, shape.height)
            else:
                width = 0 if shape.upright else width_of(shape.text, shape.size, shape.bold)
                before = {"start": 0, "middle": width / 2, "end": width}[shape.anchor]
                rect = QRectF(shape.x - before, shape.y - shape.size / 2, width or 1, shape.size)
            yield (
                shape,
                QRectF(
                    x + rect.x() * scale,
                    y + rect.y() * scale,
                    rect.width() * scale,
                    rect.height() * scale,
                ),
                scale,
            )


def assert_tidy(picture):
    placed = list(flattened(picture.shapes))
    page = QRectF(-0.01, -0.01, picture.width + 0.02, picture.height + 0.02)
    assert all(page.contains(rect) for _, rect, _ in placed)
    boxes = [
        rect
        for shape, rect, _ in placed
        if isinstance(shape, Box) and shape.fill and shape.name not in ("", "page")
    ]
    labels = [rect for shape, rect, _ in placed if isinstance(shape, Label)]
    for group in (boxes, labels):
        assert not any(a.intersects(b) for a, b in combinations(group, 2))
    assert all(
        box.contains(label) for box in boxes for label in labels if box.contains(label.center())
    )


def text_of(path):
    if path.suffix == ".pdf":
        return "\n".join(page.extract_text() for page in PdfReader(path).pages).replace("\xa0", " ")
    if path.suffix == ".pptx":
        return "\n".join(
            text
            for slide in Presentation(path).slides
            for text in slide.element.xpath("//a:t/text()")
        )
    if path.suffix == ".svg":
        return "\n".join(ElementTree.parse(path).getroot().itertext())
    parts, parser = [], HTMLParser()
    parser.handle_data = parts.append
    parser.feed(path.read_text("utf-8"))
    return "\n".join(parts)


@given(
    mixed_tables,
    routing_settings,
    st.sampled_from([CLASSIC, *STYLES]),
    st.sampled_from([4, 30, 80]),
    st.sampled_from([None, 0]),
)
def test_nothing_in_a_tree_overlaps_or_is_clipped(frame, routing, style, name_length, focus):
    long_names = {name: (f"{name} Wide_words " * 9)[:name_length] for name in frame if name != "y"}
    tree = grown(frame.head(40).rename(columns=long_names), **routing)
    layout = layout_of(Wording(tree, focus), np.arange(tree.size), style)
    assert_tidy(TreeDiagram(layout, look_of(tree, looking_for=focus)).picture())
    across = layout.centres[style.sideways]
    for node in np.flatnonzero(~tree.is_leaf):
        children = across[tree.children(node)]
        assert (np.diff(children) > 0).all()
        assert children[0] < across[node] < children[-1]


def test_26_classes_each_have_their_own_colour_and_shape():
    look = look_of(grown(pd.DataFrame({"x": range(26), "y": list("abcdefghijklmnopqrstuvwxyz")})))
    assert len({(marker, colour) for marker, colour, _ in look.legend()}) == 26


@pytest.mark.parametrize("suffix", [".svg", ".pdf", ".pptx", ".html"])
def test_a_picture_has_its_title_legend_and_labels_as_text(birds, tmp_path, suffix):
    export(birds, View(), path := tmp_path / f"tree{suffix}")
    for words in (
        "What predicts Species?",
        "Chinstrap",
        "(mm) ≤ 205?",
        "yes or blank",
        "75% of 8 rows",
    ):
        assert words in text_of(path)


@pytest.mark.parametrize("suffix", [".svg", ".pdf", ".pptx"])
def test_the_plot_has_its_axes_slice_and_record(birds, tmp_path, suffix):
    options = ExportOptions("plot", with_path=True)
    export(birds, View(is_traced=True, is_sliced=True), path := tmp_path / f"plot{suffix}", options)
    for words in ("Bill length (mm)", "Regions for Island = Biscoe", "new record"):
        assert words in text_of(path)


def test_the_path_is_drawn_only_if_wanted_and_greyscale_has_no_colour(birds, tmp_path):
    def colours(**options):
        export(birds, View(is_traced=True), tmp_path / "tree.svg", ExportOptions(**options))
        return set(re.findall(r"#[0-9a-f]{6}", (tmp_path / "tree.svg").read_text()))

    assert "#5b3fd6" in colours(with_path=True) - colours()
    assert all(c[1:3] == c[3:5] == c[5:] for c in colours(greyscale=True, with_path=True))


def test_a_png_is_whole_and_fine(birds, tmp_path):
    export(birds, View(), tmp_path / "tree.png")
    (picture,) = pictures_of(birds, View(), ExportOptions(page="natural"), Progress())
    image = QImage(tmp_path / "tree.png")
    assert image.width() == round(2 * picture.width)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    marks = {int(f"ff{colour[1:]}", 16) for _, colour, _ in look_of(birds.tree).legend()}
    assert len(marks & set(np.unique(pixels).tolist())) == 3


@pytest.mark.parametrize("suffix", [".svg", ".pdf", ".pptx", ".html"])
def test_users_text_stays_text(tmp_path, suffix):
    names = ["a\"b'c", "Возраст", "Łódź", "年齢"]
    columns = {name: [int(row % 5 == at) for row in range(20)] for at, name in enumerate(names)}
    project = project_of(pd.DataFrame(columns | {"y": [*ODD_CLASSES, "z"] * 4}), prune="none")
    export(project, View(), path := tmp_path / f"odd{suffix}")
    # A PDF holds only the letters that some font on this computer has.
    for words in (*ODD_CLASSES, *names[: 3 if suffix == ".pdf" else 4]):
        assert words in text_of(path)


@pytest.mark.parametrize("page", ["slide", "a4"])
@pytest.mark.parametrize("sideways", [False, True])
def test_a_large_tree_becomes_numbered_pages_with_no_type_under_9_points(large, page, sideways):
    pages = pictures_of(large, View(sideways=sideways), ExportOptions(page=page), Progress())
    placed = [each for picture in pages for each in flattened(picture.shapes)]
    labels = [
        (shape.text, shape.size * scale) for shape, _, scale in placed if isinstance(shape, Label)
    ]
    assert min(size for _, size in labels) * POINTS_A_PIXEL >= 9
    texts = [text for text, _ in labels]
    promised = [text.removeprefix("see b") for text in texts if text.startswith("see branch")]
    assert promised
    assert sorted(promised) == sorted(text[1:] for text in texts if text.startswith("Branch"))
    drawn = {shape.name for shape, _, _ in placed if isinstance(shape, Box)}
    assert {f"node {node}" for node in range(large.tree.size)} <= drawn
    for picture in pages[:4]:
        assert_tidy(picture)


def test_a_split_with_very_many_branches_runs_over_several_pages():
    frame = pd.DataFrame({"x": [f"v{n % 90}" for n in range(270)], "y": list("ab") * 135})
    pages = pictures_of(
        project_of(frame, prune="none", category_splits="per-value"),
        View(),
        ExportOptions(page="a4"),
        Progress(),
    )
    assert len(pages) > 3
    for picture in pages:
        assert_tidy(picture)


def test_only_a_branch_or_what_is_unfolded_can_be_exported(birds, tmp_path):
    export(birds, View(selected=4), tmp_path / "a.svg", ExportOptions(scope="branch"))
    assert "Where Flipper length (mm) ≥ 206" in text_of(tmp_path / "a.svg")
    assert "bill_length_mm" not in text_of(tmp_path / "a.svg")
    export(birds, View(folded=frozenset({4})), tmp_path / "b.svg", ExportOptions(scope="unfolded"))
    assert "+ 2 segments" in text_of(tmp_path / "b.svg")


def test_twelve_leaves_are_one_slide_whose_lines_of_text_and_branches_hold_together(tmp_path):
    project = project_of(mixed_table(0, rows=400), prune="none", max_depth=4)
    assert project.tree.leaf_count >= 12
    export(project, View(sideways=True), tmp_path / "tree.pptx")
    (slide,) = Presentation(tmp_path / "tree.pptx").slides
    assert min(map(int, slide.element.xpath("//a:rPr/@sz"))) >= 900
    assert len(slide.element.xpath("//a:stCxn | //a:endCxn")) == 2 * (project.tree.size - 1)
    lines = [line.text for line in slide.element.xpath("//a:p")]
    assert (
        sum(bool(re.fullmatch(r".+ [\d.]+% of \d+", line)) for line in lines)
        == project.tree.leaf_count
    )


def test_slides_are_native_shapes_joined_by_glued_connectors(birds, tmp_path):
    export(birds, View(), tmp_path / "tree.pptx")
    (slide,) = Presentation(tmp_path / "tree.pptx").slides
    identities = slide.element.xpath("//p:cNvPr/@id")
    glued = slide.element.xpath("//a:stCxn/@id | //a:endCxn/@id")
    assert len(glued) == 2 * 6
    assert set(glued) <= set(identities)
    assert len(set(identities)) == len(identities)
    assert not slide.element.xpath("//p:pic")


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_the_report_has_every_part_and_no_rows(tmp_path, suffix):
    frame = penguins().assign(keeper=[f"Secret name {n}" for n in range(344)])
    export(
        project_of(frame, "species"),
        View(),
        path := tmp_path / f"report{suffix}",
        ExportOptions("report"),
    )
    text = text_of(path)
    for words in (
        "Data",
        "keeper",
        "Settings",
        "Calls right",
        "Important columns",
        "Shade: commonest class",
        "Likely range",
    ):
        assert words in text
    assert "Secret" not in text
    assert suffix == ".pdf" or not re.search(r"<script|<link|src=", path.read_text("utf-8"))


def test_a_very_deep_tree_is_exported_or_refused_clearly(tmp_path):
    project = project_of(
        pd.DataFrame({"x": np.arange(2000) / 4, "y": list("ab") * 1000}), prune="none", folds=2
    )
    export(project, View(), tmp_path / "deep.svg")
    assert "≤ 0.125" in text_of(tmp_path / "deep.svg")
    with pytest.raises(CartStudioError, match="too large"):
        export(project, View(), tmp_path / "deep.png")
    assert [path.name for path in tmp_path.iterdir()] == ["deep.svg"]
