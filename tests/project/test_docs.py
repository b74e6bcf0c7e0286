"""The manual's links lead somewhere, and what it quotes from the repository is there."""

import re

import pytest

from tests.manual import PAGES, ROOT, blocks


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_ci_calls_the_readmes_test_command():
    [command] = [line for line in "".join(blocks(ROOT / "README.md", "sh")).splitlines() if "pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_manual_shows_the_example_game_as_it_is():
    assert (ROOT / "examples" / "tic_tac_toe.py").read_text() in (
        ROOT / "docs" / "adding-a-game.md"
    ).read_text()
