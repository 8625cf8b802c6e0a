"""Every link and path in the manual leads somewhere, and every page can be found."""

import re

import pytest
from harness import ROOT
from markdown_pages import PAGES, anchors_of, links_in, text_of


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = (ROOT / page).parent / path if path else ROOT / page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES)
def test_links_and_anchors_resolve(page):
    assert [link for link in links_in(page) if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) - set(links_in("README.md")) == {"README.md"}


def test_the_source_files_that_the_manual_names_exist():
    text = "".join(map(text_of, PAGES))
    paths = set(re.findall(r"`(\w+/[\w/]+\.(?:cpp|hpp|cmake|sh|py))\b", text))
    missing = [
        path
        for path in paths
        if not (ROOT / path).exists() and not (ROOT / "runner" / path).exists()
    ]
    assert len(paths) > 20 and missing == []
