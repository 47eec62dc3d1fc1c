import re
import zipfile
from dataclasses import replace

import pytest
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Inches
from PySide6.QtGui import QImage

from cartstudio import CartStudioError
from cartstudio.batch import main
from tests.export.pictures.test_deck import (
    DECK,
    deck_of,
    plans,
)
from tests.export.pictures.test_pictures import text_of

pytestmark = pytest.mark.usefixtures("qapp")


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
