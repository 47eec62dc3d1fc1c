import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "packaging" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_picture_leads_somewhere(page):
    for link, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / link).read_text("utf-8"), re.MULTILINE
            )
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    listed = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in listed] == []


def test_the_example_of_the_search_runs(monkeypatch):
    monkeypatch.chdir(ROOT / "resources" / "samples")
    (code,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "other-methods.md").read_text("utf-8"), re.DOTALL
    )
    exec(code, names := {})
    assert names["tree"].depth.max() == 3
