"""A file gives the same lines in every encoding that docs/limits.md lists."""

import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import commands
from coupsur.formats.text import MOST_BYTES, read_lines, read_text

EXAMPLE = (Path(__file__).parents[2] / "examples" / "tic_tac_toe.py").read_text()
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
TITLES = ["Mon plateau préféré", "Échecs à l'œil", "Partie n° 3 – Noël", "6×10", "« Chèvres »", "à", "½-½"]
each_encoding = pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "cp1252"), *((mark, encoding) for encoding in UNICODE for mark in ("", "\ufeff"))],
)


def seeded_files():
    """Lists of lines. Short drawings that are nearly all punctuation are what misleads a detector."""
    chance = random.Random(1)
    yield from ([], ["#"], ["7"], ["é"], ["##"], ["6×10"], ["a1×b2"], ["#,#", ".,#"], ["#", "", "#"])
    for _ in range(60):
        title = chance.sample(TITLES, chance.randint(0, 1))
        marks, gap = chance.choice([".#", ".#/", "xo.", "01"]), chance.choice(["", "", *",;\t \xa0"])
        width, height = chance.randint(1, 8), chance.randint(1, 8)
        yield title + [gap.join(chance.choices(marks, k=width)) for _ in range(height)]
        yield title + [f"{n}. a{n}{chance.choice('-x×–')}b{width}" for n in range(1, height + 1)]


@each_encoding
def test_boards_and_moves_read_alike(tmp_path, mark, encoding):
    chance, path = random.Random(2), tmp_path / "saved.txt"
    for lines in seeded_files():
        end = chance.choice(["\n", "\r\n", "\r"])
        text = end.join(lines) + (chance.choice([end, ""]) if lines else "")
        path.write_bytes((mark + text).encode(encoding))
        assert list(read_lines(path, MOST_BYTES)) == lines


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_far_down(tmp_path, encoding):
    text = "oo../oooo/oooo/oooo\n" * 60_000 + "# été\n"
    (path := tmp_path / "long.txt").write_bytes(text.encode(encoding))
    assert read_text(path, MOST_BYTES).endswith("oooo\n# été\n")


@each_encoding
def test_standard_input_reads_as_a_file_does(mark, encoding):
    content = f"{mark}Mes positions préférées\r\n1\xa02 3\r\n".encode(encoding)
    result = CliRunner().invoke(commands, ["analyse", "nim", "--file", "-", "--json"], input=content)
    assert json.loads(result.stdout)["position"] == "1 2 3"


def test_standard_input_is_held_to_the_limit():
    result = CliRunner().invoke(commands, ["review", "nimbi", "--file", "-"], input=b"a1\n" * (1 << 19))
    assert (result.exit_code, "larger than 1 MiB" in result.stderr) == (3, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_users_game_keeps_its_accents(tmp_path, encoding):
    (path := tmp_path / "mine.py").write_bytes(f'{EXAMPLE}\nTicTacToe.motto = "Été 3×3"\n'.encode(encoding))
    assert coupsur.game(str(path)).definition.motto == "Été 3×3"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_file_in_two_encodings_is_answered_or_has_its_line_reported(tmp_path, mark):
    """It is read as Windows-1252, which garbles what is not ASCII in its UTF-8 lines."""
    content = f"{mark}# Mes préférées\n1 2 3\n6\xa07\n".encode() + "# été\n4\xa05\n".encode("cp1252")
    (path := tmp_path / "mixed.txt").write_bytes(content)
    found = coupsur.analyse_file("nim", path)
    assert found.position.dropna().tolist() == ["1 2 3", "4 5"]
    assert found.line[found.error.notna()].tolist() == [3]


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(64), bytes(range(256))])
def test_a_binary_file_is_refused(tmp_path, content):
    (path := tmp_path / "board.txt").write_bytes(content)
    with pytest.raises(coupsur.InputError, match="not a text file"):
        read_text(path)
