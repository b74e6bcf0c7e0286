"""The notebooks run from no stored table, and the explorer answers clicks in JupyterLab."""

import os
import re
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.fixture(autouse=True)
def this_checkout(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_saved_with_its_pictures(path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    imports = {
        line for cell in code for line in re.findall(r"^\s*(?:import|from) .*", cell.source, re.MULTILINE)
    }
    assert imports == {"import coupsur"}
    assert any(
        kind.startswith("image/") for cell in code for out in cell.outputs for kind in out.get("data", ())
    )
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": path.parent}}).execute()


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab on the loopback, serving `tmp_path`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, token = probe.getsockname()[1], secrets.token_hex()
    options = [
        f"--port={port}",
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--ServerApp.port_retries=0",
    ]
    options += [
        "--no-browser",
        "--allow-root",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    options += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.expose_app_in_browser=True",
    ]
    homes = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTERLAB_SETTINGS_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
    )
    environment = os.environ | {name: str(tmp_path / ".jupyter" / name) for name in homes}
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path, env=environment
    ) as server:
        try:
            for _ in range(600):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/doc/tree/explore.ipynb?token={token}"
        finally:
            server.terminate()


def test_the_explorer_in_jupyterlab(lab, browser, tmp_path):
    from playwright.sync_api import expect

    cell = nbformat.v4.new_code_cell('import coupsur\n\ncoupsur.explore(coupsur.game("nimbi", size="3x4"))')
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "explore.ipynb")
    page = browser.new_page(viewport={"width": 1100, "height": 620})
    page.set_default_timeout(180_000)
    expect.set_options(timeout=180_000)
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    status, position = page.locator(".coupsur-status"), page.locator(".coupsur-position")

    def click(name):
        page.locator(f'[data-cell="{name}"]').click()

    expect(status).to_contain_text("First to move: win")
    expect(page.locator(".coupsur-moves button")).to_have_count(42)
    expect(page.locator(".coupsur-moves .coupsur-win")).to_have_count(6)
    click("a1")
    expect(page.locator('.coupsur-board circle[r="18"]')).to_have_count(1)
    click("a3")
    expect(position).to_have_value(".ooo/.ooo/.ooo")
    expect(status).to_contain_text("Second to move: win")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(position).to_have_value("oooo/oooo/oooo")
    page.locator(".coupsur-moves .coupsur-win").first.click()
    expect(status).to_contain_text("Second to move: loss")

    position.fill("oo/oo")
    position.press("Enter")
    expect(page.locator(".coupsur-error")).to_contain_text("it has 2 ranks")
    position.fill("oo../..../....")
    position.press("Enter")
    expect(status).to_have_text("First to move: win in 2.")
    page.get_by_role("button", name="Set up").click()
    expect(status).to_contain_text("Click a cell")
    click("b3")
    expect(position).to_have_value("o.../..../....")
    page.get_by_role("button", name="Done").click()
    expect(status).to_have_text("First to move: loss in 1.")
