"""The pages of the manual, and their fenced blocks."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "results" / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def fenced(language):
    return re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return fenced(language).findall(page.read_text(encoding="utf-8"))
