import re
from pathlib import Path

import pytest

from cartstudio import __version__
from cartstudio.ui.dialogs import manual_pages as manual

ROOT = Path(__file__).parents[1]
CHANGELOG = ROOT / "CHANGELOG.md"
READMES = [ROOT / "README.md", ROOT / "packaging" / "README.md"]
PAGES = [*READMES, CHANGELOG, *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_picture_leads_somewhere(page):
    for link, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / link).read_text("utf-8"), re.MULTILINE
            )
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    listed = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in listed] == []


@pytest.mark.parametrize("page", manual.PAGES)
def test_the_manual_links_only_to_pages_that_help_shows(page):
    assert set(re.findall(r"\]\(([^)#]+)\.md", manual.source(page))) <= set(manual.PAGES)


def test_every_name_in_bold_is_one_that_the_program_shows():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "cartstudio").rglob("*.py"))
    source = source.replace("&", "")
    text = " ".join(word for page in manual.PAGES for word in manual.source(page).split())
    names = {name for bold in re.findall(r"\*\*(.+?)\*\*", text) for name in bold.split(" > ")}
    assert len(names) > 50
    assert sorted(name for name in names if f'"{name}' not in source) == []


def test_pages_that_the_code_points_to_exist():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "cartstudio").rglob("*.py"))
    assert {ROOT / page for page in re.findall(r"docs/[\w-]+\.md", source)} <= set(PAGES)


def test_the_changelog_and_the_readme_name_this_version():
    installers = re.findall(r"cartstudio[-_](\d[\d.]+)", READMES[0].read_text("utf-8"))
    assert set(installers) == {__version__}
    assert re.findall(r"^## (\d.*)", CHANGELOG.read_text("utf-8"), re.MULTILINE)[0] == __version__
