"""Reads the manual's pages: their fenced blocks, links and headings."""

import re

from harness import ROOT

PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"^```(\w+)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)


def text_of(page):
    return (ROOT / page).read_text()


def blocks_in(text):
    """Gives each fenced block as its language and its content."""
    return FENCED.findall(text)


def first_block(page, language):
    return next(content for kind, content in blocks_in(text_of(page)) if kind == language)


def section_of(page, heading):
    return text_of(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def links_in(page):
    return re.findall(r"\]\(([^)]+)\)", FENCED.sub("", text_of(page)))


def anchors_of(page):
    """Gives the anchors that GitHub makes of the headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text_of(page)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
