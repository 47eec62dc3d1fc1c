import re
import threading
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Inches
from pypdf import PdfReader
from PySide6.QtGui import QImage

from cartstudio import CartStudioError, __version__
from cartstudio.batch import main
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.paper import page_image
from cartstudio.export.pictures.report import Report
from cartstudio.export.pictures.svg import svg_text
from cartstudio.export.pictures.writing import pictures_of
from cartstudio.progress import Progress
from cartstudio.project.source import Origin
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.answer import action
from cartstudio.wording.finding import headline
from cartstudio.wording.methods import methods_paragraph
from tests.export.pictures.test_pictures import assert_tidy, project_of, text_of
from tests.project.projects import project_from
from tests.tables import mixed_table, penguins

pytestmark = pytest.mark.usefixtures("qapp")
DECK = ExportOptions("deck")
FINDING = "y is yes in 80% of cases where Plan is a, against 24% overall"
WITH_APPENDIX = replace(DECK, appendix=True)


def plans():
    """Of 240 who say yes, 120 are among the 150 rows of plan a."""
    counts = {"a": (120, 30), "b": (100, 250), "c": (20, 480)}
    rows = [(plan, y) for plan, (yes, no) in counts.items() for y in ["yes"] * yes + ["no"] * no]
    return pd.DataFrame(rows, columns=["plan", "y"])


@pytest.fixture(scope="module")
def churn():
    return project_of(plans())


@pytest.fixture(scope="module")
def prices():
    price = np.repeat([100, 500], [150, 50]) + np.tile(np.arange(-12, 13), 8)
    return project_of(pd.DataFrame({"size": [1] * 150 + [2] * 50, "y": price}), outcome="number")


@pytest.fixture(scope="module")
def large():
    return project_of(mixed_table(0, rows=400, classes=3), prune="none")


def deck_of(project, folder, options=DECK):
    export(project, View(), folder / "deck.pptx", options)
    return Presentation(folder / "deck.pptx")


def cells_of(slide):
    (table,) = (shape.table for shape in slide.shapes if shape.has_table)
    return [[cell.text for cell in row.cells] for row in table.rows]


def series_of(slide):
    (chart,) = (shape.chart for shape in slide.shapes if shape.has_chart)
    return {series.name: list(series.values) for series in chart.plots[0].series}


def titles_of(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def test_a_deck_has_the_answer_tree_segments_gains_and_checks_as_native_objects(churn, tmp_path):
    named = churn.with_segment_name(churn.segments.key(0), "<b>R&D")
    answer, tree, segments, gains, checks = slides = deck_of(named, tmp_path).slides
    assert answer.shapes.title.text == FINDING
    assert {"<b>R&D", "80%", "150 rows", "24% overall"} <= {*answer.element.xpath("//a:t/text()")}
    assert "3.3×" in tree.element.xpath("//a:t/text()")
    assert cells_of(segments)[1][:4] == ["1", "<b>R&D: Plan is a", "150", "80%"]
    assert "15% of rows hold 50% of all yes" in gains.shapes.title.text
    assert series_of(gains)["Tree"] == pytest.approx(churn.assessment.gains.found)
    assert series_of(gains)["Cut-off"] == pytest.approx([0.5])
    assert "hidden in turn" in dict(cells_of(checks))["The test"]
    assert not any(slide.element.xpath("//p:pic") for slide in slides)
    assert not re.search("Gini|Breiman", text_of(tmp_path / "deck.pptx"))


def test_the_appendix_has_the_plot_and_the_method(churn, tmp_path):
    *_, plot, method = deck_of(churn, tmp_path, WITH_APPENDIX).slides
    assert plot.shapes.title.text == "Appendix: y by Plan"
    assert " ".join(text for _, text in cells_of(method)) == methods_paragraph(churn)


def test_a_large_tree_keeps_to_five_slides_and_no_title_comes_twice(large, tmp_path):
    brief = titles_of(deck_of(large, tmp_path))
    assert len(brief) <= 5
    assert "see branch" not in text_of(tmp_path / "deck.pptx")
    whole = titles_of(deck_of(large, tmp_path, WITH_APPENDIX))
    assert "see branch 1" in text_of(tmp_path / "deck.pptx")
    assert whole[: len(brief)] == brief
    assert all(title.startswith("Appendix: ") for title in whole[len(brief) :])
    assert len(set(whole)) == len(whole)


def test_the_master_is_16_by_9_throughout(churn, tmp_path):
    deck = deck_of(churn, tmp_path)
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert not deck.element.xpath("p:sldSz/@type")
    for part in (deck.slide_master, *deck.slide_layouts):
        right = max(shape.left + shape.width for shape in part.placeholders)
        assert 0.9 < right / deck.slide_width <= 1


def test_the_reach_follows_the_cut_off_and_never_flatters(churn):
    assert action(churn.with_cut_off(CutOff("share", 0.5))).reach == (
        "The top 2 segments hold 500 rows (50%). Reaching them finds 92% of the cases where y is "
        "yes on rows it had not seen: 1.8 times as many as a random pick."
    )
    noisy = plans().assign(noise=np.random.default_rng(0).random(1000))
    overgrown = project_of(noisy, prune="none").with_cut_off(CutOff("share", 0.15))
    flagging = overgrown.assessment.flagging
    assert flagging.catch.recall < flagging.training_catch.recall - 0.1
    assert f"finds {flagging.catch.recall:.0%} of" in action(overgrown).reach
    noise = project_of(noisy.drop(columns="plan"), prune="none")
    assert headline(noise) == "The tree predicts y no better than chance"
    assert not any(card.is_taken for card in action(noise).cards)


@pytest.mark.parametrize("cut_off", [None, CutOff("share", 0.2)])
def test_every_slide_gives_the_same_reach(churn, tmp_path, cut_off):
    deck_of(churn.with_cut_off(cut_off), tmp_path)
    told = " ".join(text_of(tmp_path / "deck.pptx").split())
    assert set(re.findall(r"(?:finds?|hold) (?:about )?(\d+)%", told)) == {"50"}


def test_a_numbers_top_segments_are_summed_up():
    size = np.repeat([1, 2, 3, 4], [880, 100, 20, 50])
    price = np.array([0, 100, 200, 900, np.nan])[size] + np.tile([-1, 1], 525)
    project = project_of(pd.DataFrame({"size": size, "y": price}), outcome="number")
    reach = action(project).reach
    assert reach.startswith("These 120 rows (12%) have an average of 31")
    assert reach.endswith(f"They make up {38_000 / 126_000:.0%} of the total.")
    assert "50 rows with no outcome were left out" in methods_paragraph(project)


def test_a_number_has_its_means_and_its_predictions_against_the_truth(prices, tmp_path):
    answer, _, segments, chart, *_, method = deck_of(prices, tmp_path, WITH_APPENDIX).slides
    assert answer.shapes.title.text.startswith("y averages 500 where Size is 2")
    assert cells_of(segments)[1][2:4] == ["50", "500"]
    averages = series_of(chart)["Tree"]
    assert 2 <= len(averages) <= len(prices.source.data.outcomes) / 20
    assert (min(averages), max(averages)) == pytest.approx((100, 500), abs=5)
    assert "mean absolute error" in dict(cells_of(method))["Validation"]
    export(prices, View(), tmp_path / "a.html")
    assert "Predicted against actual" in text_of(tmp_path / "a.html")
    export(prices, View(), tmp_path / "a.svg", ExportOptions("figure"))
    assert "150 rows" in text_of(tmp_path / "a.svg")


@pytest.mark.parametrize("kind", ["classes", "root", "no rows"])
def test_a_deck_without_gains_leaves_them_out(churn, tmp_path, kind):
    project = {
        "classes": lambda: project_of(penguins(), "species", leaves=4),
        "root": lambda: churn.of(churn.growth, 0).with_looking_for(""),
        "no rows": lambda: replace(churn, source=Origin(saved_score=churn.assessment.score)),
    }[kind]()
    slides = deck_of(project, tmp_path).slides
    assert len(slides) == 4
    assert len(cells_of(slides[2])) == project.tree.leaf_count + 1


def test_a_long_table_runs_on_in_order_and_says_what_it_leaves_out(large, tmp_path):
    deck = deck_of(large, tmp_path, WITH_APPENDIX)
    slides = [s for s in deck.slides if s.shapes.title.text.startswith("Appendix: The rules")]
    ranks = [int(cells[0]) for slide in slides for cells in cells_of(slide)[1:]]
    assert len(slides) > 1
    assert ranks == list(range(1, len(ranks) + 1))
    assert slides[-1].shapes.title.text.endswith(f"to {ranks[-1]} of {large.tree.leaf_count})")
    assert all(s.top + s.height <= deck.slide_height for slide in slides for s in slide.shapes)


def test_nothing_overlaps_on_the_slides_that_a_deck_adds(churn):
    answer, tree, segments, _, checks = pictures_of(
        churn, View(), replace(DECK, page="slide"), Progress()
    )
    for page in (answer, tree, segments, checks):
        assert_tidy(page)


def write_template(path, change=lambda deck: None):
    deck = Presentation()
    deck.slide_layouts.get_by_name("Title Only").name = "Ours"
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Last year's secret"
    change(deck)
    deck.save(plain := path.with_name("plain.zip"))
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            kind = b"template.main" if path.suffix == ".potx" else b"presentation.main"
            copy.writestr(name, source.read(name).replace(b"presentation.main", kind))
    return path


@pytest.mark.parametrize("suffix", [".potx", ".pptx"])
def test_a_template_gives_its_size_and_layout_but_not_its_slides(churn, tmp_path, suffix):
    template = write_template(tmp_path / f"ours{suffix}")
    deck = deck_of(churn, tmp_path, replace(DECK, template=template, title="Call plan a"))
    assert deck.slide_width == Inches(10)
    assert [slide.slide_layout.name for slide in deck.slides] == ["Ours"] * 5
    assert deck.slides[0].shapes.title.text == "Call plan a"
    for slide in deck.slides:
        title, *others = slide.shapes
        assert min(shape.top for shape in others) >= title.top + title.height
        assert max(shape.left + shape.width for shape in others) <= deck.slide_width
    with zipfile.ZipFile(tmp_path / "deck.pptx") as archive:
        assert not any(b"secret" in archive.read(name) for name in archive.namelist())


def refer_to_the_slide(deck):
    """In every way that PowerPoint has, with a word to search for wherever there is text."""
    slide = deck.slides[0]
    slide.notes_slide.notes_text_frame.text = "secret"
    deck.core_properties.subject = deck.core_properties.keywords = "secret"
    parts = {str(part.partname): part for part in deck.part.package.iter_parts()}

    def change(name, old, new):
        assert old.encode() in parts[name].blob
        parts[name].blob = parts[name].blob.replace(old.encode(), new.encode(), 1)

    def add(parent, tag, rest):
        parent.append(parse_xml(f"<{tag} {nsdecls('a', 'p', 'r')} {rest}</{tag}>"))

    change("/docProps/app.xml", "Office Theme", "secret")
    change(
        "/ppt/presProps.xml", "<p:extLst>", '<p:showPr><p:custShow id="0"/></p:showPr><p:extLst>'
    )
    key = parts["/ppt/viewProps.xml"].relate_to(slide.part, RELATIONSHIP_TYPE.SLIDE)
    outline = f'<p:outlineViewPr><p:sldLst><p:sld r:id="{key}"/></p:sldLst></p:outlineViewPr>'
    change("/ppt/viewProps.xml", "<p:notesTextViewPr>", f"{outline}<p:notesTextViewPr>")
    add(deck.element, "p:custShowLst", '><p:custShow name="secret" id="0"/>')
    add(
        deck.element,
        "p:extLst",
        '><p:ext><sectionLst><section name="secret"/></sectionLst></p:ext>',
    )
    authors = Part(PackURI("/ppt/authors.xml"), "text/xml", deck.part.package, b"<a>secret</a>")
    deck.part.relate_to(authors, RELATIONSHIP_TYPE.COMMENT_AUTHORS)
    for owner in (deck.slide_master, deck.slide_layouts.get_by_name("Ours")):
        key = owner.part.relate_to(slide.part, RELATIONSHIP_TYPE.SLIDE)
        first, second, *_ = owner.element.xpath("//p:sp//p:cNvPr")
        add(first, "a:hlinkClick", f'r:id="{key}" tooltip="secret">')
        add(second, "a:hlinkClick", 'r:id="" action="ppaction://customshow?id=0">')


def assert_nothing_of_old_slides(path, secret):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode("latin-1") for name in archive.namelist()}
    for name, text in parts.items():
        assert not re.search(f"{secret}|custShow|customshow|sectionLst|thumbnail", name + text)
        folder, _, file = name.rpartition("/")
        for key in re.findall(r' r:\w+="(\w+)"', text):
            assert f'Id="{key}"' in parts[f"{folder}/_rels/{file}.rels"], name


def test_nothing_in_a_deck_refers_to_the_templates_slides(churn, tmp_path):
    template = write_template(tmp_path / "ours.pptx", refer_to_the_slide)
    deck = deck_of(churn, tmp_path, replace(DECK, template=template))
    assert_nothing_of_old_slides(tmp_path / "deck.pptx", "secret")
    assert not deck.slide_master.element.xpath("//a:hlinkClick")
    assert len(deck.slide_master.placeholders) == 5


def test_a_template_with_links_to_its_slide(churn, tmp_path, shared):
    template = shared / "faults-2.0/exports/template_with_link.pptx"
    deck_of(churn, tmp_path, replace(DECK, template=template))
    assert_nothing_of_old_slides(tmp_path / "deck.pptx", "Falcon")


def test_a_bad_template_gets_one_sentence_and_nothing_is_written(churn, tmp_path):
    def remove_titles(deck):
        for layout in [each for each in deck.slide_layouts if each.name != "Title Slide"]:
            deck.slide_layouts.remove(layout)

    (tmp_path / "text.potx").write_text("no")
    zipfile.ZipFile(tmp_path / "empty.potx", "w").close()
    write_template(tmp_path / "bare.potx", remove_titles)
    for name, complaint in {
        "text": "text.potx is not a PowerPoint template",
        "empty": "empty.potx is not a PowerPoint template",
        "gone": "gone.potx cannot be read",
        "bare": "has no layout with a title",
    }.items():
        with pytest.raises(CartStudioError, match=complaint):
            deck_of(churn, tmp_path, replace(DECK, template=tmp_path / f"{name}.potx"))
    assert not list(tmp_path.glob("*deck*"))
    with pytest.raises(CartStudioError, match="is being read from"):
        deck_of(churn, tmp_path, replace(DECK, template=write_template(tmp_path / "deck.pptx")))


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_the_report_has_the_same_with_the_roc_curve(churn, tmp_path, suffix):
    export(churn, View(), path := tmp_path / f"report{suffix}", ExportOptions("report"))
    for words in (FINDING, "Segments", "Lift", "Gains", "ROC curve", "Breiman"):
        assert words in text_of(path)


def test_a_report_opens_with_the_answer_and_ends_on_no_stray_page(churn):
    options = ExportOptions("report", page="a4")
    pictures = pictures_of(churn, View(), options, Progress())
    assert pictures[0].title == FINDING
    for lines in range(28, 42, 2):  # The text ends just before a page does, and just after.
        report = Report("", pictures[:1], "<p>A line of text</p>" * lines)
        image = page_image(report.pages(Progress())[-1], pictures[0], 200)
        inked = [y for y in range(image.height()) if image.pixelColor(12, y).name() != "#ffffff"]
        assert inked[-1] > image.height() / 5


def test_a_long_report_is_laid_out_on_a_worker_without_a_warning(large, tmp_path, qtlog):
    path = tmp_path / "report.pdf"
    worker = threading.Thread(target=export, args=(large, View(), path, ExportOptions("report")))
    worker.start()
    worker.join()
    assert path.exists()
    assert not qtlog.records


@pytest.mark.parametrize(("dpi", "pixels"), [(300, 1004), (600, 2008)])
def test_a_figure_has_its_width_in_every_format(churn, tmp_path, dpi, pixels):
    for suffix in ("png", "pdf", "svg"):
        export(churn, View(), tmp_path / f"a.{suffix}", ExportOptions("figure", width=85, dpi=dpi))
    image = QImage(tmp_path / "a.png")
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (pixels, dpi)
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert page.mediabox.width / 72 * 25.4 == pytest.approx(85, abs=0.2)
    drawing = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert drawing.get("width") == "85mm"
    assert all(text.get("textLength") for text in drawing.findall(".//{*}text"))


@pytest.mark.parametrize("title", [None, "Figure 2"])
def test_a_figure_has_class_counts_no_footnote_and_only_its_own_title(churn, tmp_path, title):
    options = ExportOptions("figure", title=title)
    export(churn, View(), tmp_path / "a.svg", options)
    text = text_of(tmp_path / "a.svg")
    for counts in ("no: 760", "yes: 240", "no: 30", "yes: 120"):
        assert counts in text
    assert "What predicts" not in text
    assert "had not seen" not in text
    assert ("Figure 2" in text) == bool(title)
    assert_tidy(*pictures_of(churn, View(), options, Progress()))


def figure_text(project, view, **options):
    (picture,) = pictures_of(project, view, ExportOptions("figure", **options), Progress())
    assert_tidy(picture)
    text = " ".join(" ".join(ElementTree.fromstring(svg_text(picture)).itertext()).split())
    assert not re.search(r"…|\+\d+ more", text)
    return text


@pytest.mark.parametrize("sideways", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_figure_cuts_no_question_value_or_class(sideways, classes):
    question = "Thinking of the last twelve months, " * 4 + "where did you mostly live?"
    places = [f"Somewhere in the province numbered {at}" for at in range(18)]
    answers = [f"Would on the whole rather agree with statement {at}" for at in range(classes)]
    rows = [(place, answers[at % classes]) for at, place in enumerate(places)]
    project = project_of(pd.DataFrame(rows * 20, columns=[question, "y"]))
    text = figure_text(project, View(sideways=sideways))
    assert all(each in text for each in (question, *places, *answers))


def test_a_figure_of_a_branch_says_how_it_is_reached(churn):
    (node,) = np.flatnonzero(~churn.tree.is_leaf)[1:]
    assert "Where Plan is c or b" in figure_text(churn, View(selected=int(node)), scope="branch")


def test_a_surveys_figure_is_whole(shared):
    path = shared / "faults-2.0/exports/survey_figure.sav"
    text = figure_text(project_from(path, "Should abortion be banned?"), View())
    assert "PE, SK, MB, AB, NB, NL" in text
    assert "Not very important, Somewhat important" in text


def test_a_figure_that_could_not_be_read_is_refused(churn, tmp_path):
    with pytest.raises(CartStudioError, match="under 5 points"):
        export(churn, View(), tmp_path / "a.png", ExportOptions("figure", width=30))
    with pytest.raises(CartStudioError, match="30 to 500 millimetres"):
        ExportOptions("figure", width=float("nan"))


def test_the_methods_say_what_was_done(churn):
    text = methods_paragraph(churn)
    for words in ("1,000 rows: 760 no and 240 yes", "Gini", "10-fold", "85.0%", __version__):
        assert words in text
    assert "by hand" not in text
    assert "size was chosen by hand" in methods_paragraph(churn.of(churn.growth, 1))
    text = methods_paragraph(project_of(plans(), method="c4.5", holdout=0.2, seed=7))
    for words in ("C4.5", "gain ratio", "factor of 0.25", "200 rows held out", "seed 7"):
        assert words in text


def test_the_batch_command_writes_a_deck_and_a_figure(tmp_path, capsys):
    plans().to_csv(tmp_path / "plans.csv", index=False)

    def grow(*flags):
        return main(["grow", str(tmp_path / "plans.csv"), "--target", "y", *map(str, flags)])

    template = write_template(tmp_path / "ours.potx")
    assert grow("--subject", "deck", "--template", template, "-o", tmp_path / "a.pptx") == 0
    assert Presentation(tmp_path / "a.pptx").slides[0].slide_layout.name == "Ours"
    assert grow("--subject", "deck", "--appendix", "-o", tmp_path / "a.pdf") == 0
    assert "Appendix: The method" in text_of(tmp_path / "a.pdf")
    assert grow("--subject", "figure", "--width", 127, "--dpi", 600, "-o", tmp_path / "a.png") == 0
    assert QImage(tmp_path / "a.png").width() == 3000
    assert "Breiman" in capsys.readouterr().out
    assert grow("--template", tmp_path / "plans.csv", "-o", tmp_path / "b.pptx") == 1
    said = capsys.readouterr()
    assert not said.out
    assert "is not a PowerPoint template" in said.err
