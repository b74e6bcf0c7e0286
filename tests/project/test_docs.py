"""The manual's examples run. A line that ends in `# slow` is passed over."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "(?:sh|python)")], ids=lambda page: page.stem)
def test_the_examples_run(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for line in "".join(blocks(page, "sh")).splitlines():
        command = line.rpartition("&& ")[2].removeprefix(".venv/bin/")
        if command.startswith("coupsur ") and not line.endswith("# slow"):
            assert run(*shlex.split(command, comments=True)[1:]).stdout
        elif command.startswith("printf "):
            subprocess.run(command, shell=True, check=True)
    names = {}
    for block in blocks(page, "python"):
        if "\nclass " not in block:
            exec(block, names)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results" / "README.md"], ids=lambda page: page.stem)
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
