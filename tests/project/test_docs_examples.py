"""The manual's examples run. One that ends in `# slow` is only parsed, and so is one that installs or serves."""

import re
import shlex
import shutil
import subprocess
import tomllib
from importlib import import_module

import click
import pytest

import coupsur
from coupsur.commands.group import commands
from tests.manual import PAGES, ROOT, blocks, fenced

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
# The files that the manual leaves to its reader.
READERS_FILES = {"started.txt": "UUXPPP##############\nUXXXPP##############\nUUXIIIII############\n"}
LOOKS_LIKE_CODE = re.compile(
    r"\s*(\$ )?(\.venv/bin/)?((coupsur|python3?|pip|pytest|dask|printf|import) \S"
    r"|\.ci/|from \S+ import|.*\bcoupsur\.\w+\()"
)


def parse(command, words):
    """The arguments that a click command would be called with. It is not called."""
    if isinstance(command, click.Group):
        _, command, words = command.resolve_command(click.Context(command), words)
    return command.make_context("example", list(words)).params


def parse_ours(words):
    given = parse(commands, words)
    if given.get("name"):
        game = coupsur.game(given["name"], **given["rules"])
        if given.get("position"):
            game.position(" ".join(given["position"]))


def follow(command, is_slow, run):
    """Run or parse one command. Any that is not known here fails, so that none is passed over."""
    match shlex.split(command.removeprefix(".venv/bin/"), comments=True):
        case ["coupsur", *words] if is_slow:
            parse_ours(words)
        case ["coupsur", *words]:
            assert run(*words).stdout, command
        case ["printf", *_]:
            subprocess.run(command, shell=True, check=True)
        case ["python", "-m", module, *words] if is_slow:
            is_package = (ROOT / module).is_dir()
            parse(import_module(f"{module}.__main__" if is_package else module).main, words)
        case ["python", script, *words] if is_slow:
            parse(import_module(script.removesuffix(".py").replace("/", ".")).main, words)
        case ["pip", "install", *_, target]:
            assert set(re.fullmatch(r"\.\[(.*)\]", target)[1].split(",")) <= EXTRAS.keys()
        case ["dask", "scheduler" | "worker" as role, *words]:
            parse(import_module(f"distributed.cli.dask_{role}").main, words)
        case [] | ["python3", "-m", "venv", ".venv"] | ["pytest", "-n", "auto"]:
            pass  # .ci/run is the test of these
        case _:
            pytest.fail(f"this test cannot run or parse: {command}")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "(?:sh|python)")], ids=lambda page: page.stem)
def test_the_examples_run(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name, text in READERS_FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    for line in "".join(blocks(page, "sh")).splitlines():
        for command in line.split(" && "):
            follow(command, line.endswith("# slow"), run)
    names, examples = {"coupsur": coupsur}, [p.read_text("utf-8") for p in (ROOT / "examples").glob("*.py")]
    for block in blocks(page, "python"):
        code = compile(block, page.name, "exec")
        if re.search(r"^class ", block, re.MULTILINE):  # Numba needs a game's source in a file
            assert any(block in example for example in examples), "a game must be quoted from examples/"
        elif not block.endswith("# slow\n"):
            exec(code, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_no_example_stands_where_it_would_not_be_run(page):
    """Only `sh` and `python` blocks are run, so an indented block or another fence must hold no code."""
    rest = fenced("(?:sh|python|mermaid)").sub("", page.read_text(encoding="utf-8"))
    other_fences = re.findall(r"^ *(```|~~~)(.*?)^ *\1", rest, re.MULTILINE | re.DOTALL)
    lines = re.findall(r"^(?:    |\t).*", rest, re.MULTILINE)
    lines += [line for _, block in other_fences for line in block.splitlines()]
    assert list(filter(LOOKS_LIKE_CODE.match, lines)) == []
