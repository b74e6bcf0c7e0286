import json
import shutil

import pytest
from click.testing import CliRunner

from coupsur.commands.group import commands


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    """Every test starts with no stored table."""
    folder = tmp_path / "tables"
    monkeypatch.setenv("COUPSUR_TABLES", str(folder))
    return folder


@pytest.fixture
def run():
    """Run a command, and hold it to an exit status."""

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def ask(run):
    """Run a command, and read its JSON."""
    return lambda *arguments, status=0: json.loads(run(*arguments, "--json", status=status).stdout)


@pytest.fixture
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--disable-gpu"]
        )
        yield launched
        launched.close()
