"""Pictures in files: SVG, PNG or PDF by the ending."""

import os
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader

import coupsur
from coupsur.packing import sheets
from coupsur.render.colours import INK, tile_fill

SVG = "{http://www.w3.org/2000/svg}"
DRAWN = {
    "position": lambda: coupsur.game("nimbi").start,
    "solution": lambda: coupsur.solve("nim"),
    "odds": lambda: coupsur.odds("face-du-de"),
    "gallery": lambda: coupsur.gallery("nim", pd.DataFrame({"position": ["1 2", "3 4"]}), answers=False),
    "packing": lambda: coupsur.pack("3x20").solve(),
    "packings": lambda: coupsur.pack("3x20"),
}


def texts(element):
    return [text.text for text in element.iter(f"{SVG}text")]


@pytest.mark.parametrize("kind", DRAWN)
def test_the_ending_chooses_the_format(tmp_path, kind):
    drawn = DRAWN[kind]()
    for name in ("x.svg", "x.PNG", "x.pdf"):
        drawn.save(tmp_path / name)
    size = ElementTree.parse(tmp_path / "x.svg").getroot().attrib
    with Image.open(tmp_path / "x.PNG") as image:
        assert image.format == "PNG"
        assert image.size == pytest.approx((2 * float(size["width"]), 2 * float(size["height"])), abs=1)
    assert (tmp_path / "x.pdf").read_bytes().startswith(b"%PDF-")
    with pytest.raises(coupsur.InputError, match=r"must end in \.png, \.svg, \.pdf"):
        drawn.save(tmp_path / "x.jpg")
    assert not (tmp_path / "x.jpg").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux takes its fonts from fontconfig")
def test_text_is_drawn_on_a_machine_with_no_font(tmp_path):
    (config := tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    svg = f'<svg xmlns="{SVG[1:-1]}" width="40" height="40">' + "".join(
        f'<text y="{y}" font-family="{family}">Wé</text>'
        for y, family in ((15, "sans-serif"), (35, "monospace"))
    )
    code = "import sys; from coupsur.formats.pictures import save_picture; save_picture(*sys.argv[1:])"
    command = [sys.executable, "-c", code, f"{svg}</svg>", tmp_path / "x.png"]
    subprocess.run(command, check=True, env=os.environ | {"FONTCONFIG_FILE": str(config)})
    with Image.open(tmp_path / "x.png") as image:
        assert all(half.any() for half in np.split(np.array(image)[..., 3], 2))


def test_solve_draws_a_finished_tangram_and_checks_the_ending_first(run, tmp_path):
    run("solve", "tangram", "--out", tmp_path / "x.svg")
    assert sorted(filter(str.isupper, texts(ElementTree.parse(tmp_path / "x.svg")))) == list("LLMPQSS")
    assert "must end in" in run("solve", "golomb", "--out", tmp_path / "x.gif", status=2).stderr


def test_a_sheet_has_every_packing_once_under_its_number(run, ask, tmp_path):
    path = tmp_path / "all.svg"
    assert ask("pack", "3x20", "--all", "--oriented", "--out", path)["written"] == 8
    sheet = ElementTree.parse(path).getroot()
    assert [text.text for text in sheet.findall(f"{SVG}text")] == list("12345678")
    assert len({tuple(part.get("d") for part in inset) for inset in sheet.findall(f"{SVG}svg")}) == 8
    assert "is not written" in run("pack", "2x30", "--all", "--out", tmp_path / "none.svg").stderr
    assert not (tmp_path / "none.svg").exists()


def test_a_sheet_past_the_limit_is_refused_unless_it_is_cut_short(run, ask, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_PACKINGS", 7)
    arguments = "pack", "3x20", "--all", "--oriented", "--out", tmp_path / "all.svg"
    assert "at most 7 packings" in run(*arguments, status=3).stderr
    assert not (tmp_path / "all.svg").exists()
    assert ask(*arguments, "--most", 7)["written"] == 7
    assert coupsur.pack("3x20").save(tmp_path / "all.svg", oriented=True, most=3) == 3


def test_a_png_takes_only_the_packings_that_stay_legible(run, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_PNG_PIXELS", 150_000)
    refusal = run("pack", "3x20", "--all", "--oriented", "--out", tmp_path / "all.png", status=3).stderr
    assert "at most 4 packings" in refusal and "A .pdf file takes 10,000" in refusal


def test_a_pdf_has_every_packing_on_a4_pages(tmp_path):
    assert coupsur.pack("6x10").save(tmp_path / "all.pdf", most=40) == 40
    pages = PdfReader(tmp_path / "all.pdf").pages
    assert [[round(side * 25.4 / 72) for side in page.mediabox[2:]] for page in pages] == [[210, 297]] * 3
    text = " ".join(page.extract_text() for page in pages)
    assert "".join(filter(str.isdigit, text)) == "".join(map(str, range(1, 41)))
    assert Counter(filter(str.isalpha, text)) == dict.fromkeys("FILNPTUVWXYZ", 40)


def test_a_wall_parts_exactly_the_cells_of_different_pieces(tmp_path):
    packing = coupsur.pack("####/#.##/####/##..", pieces="A=##*4 B=##/#.*1 C=#*2").solve()
    packing.save(tmp_path / "x.png")
    piece_at = {point: piece for piece in packing._pieces for point in piece.points}
    with Image.open(tmp_path / "x.png") as image:
        for (row, column), piece in piece_at.items():
            for down, right in ((0, 1), (1, 0), (0, -1), (-1, 0)):
                colour = image.getpixel((60 + 80 * column + 40 * right, 60 + 80 * row + 40 * down))
                is_wall = piece_at.get((row + down, column + right)) != piece
                assert f"#{bytes(colour[:3]).hex()}" == (INK if is_wall else tile_fill(piece.name))


def test_every_cell_of_a_box_shows_in_the_layers_that_are_lifted_apart(tmp_path):
    packing = coupsur.pack("2x3x10").solve()
    packing.save(tmp_path / "box.png")
    with Image.open(tmp_path / "box.png") as image:
        for layer, rows in enumerate(str(packing).split("|")):
            for row, marks in enumerate(rows.split("/")):
                for column, mark in enumerate(marks):
                    # In cells: past the whole box, and near a corner of the cell's top, clear of its letter.
                    x, y = 13.8 + column + 0.2 - 0.5 * (row + 0.5), 2.95 * layer + 0.55 * (row + 0.5)
                    colour = image.getpixel((round(20 + 80 * x), round(20 + 80 * y)))
                    assert f"#{bytes(colour[:3]).hex()}" == tile_fill(mark)


@pytest.mark.parametrize("command", [("solve", "nim"), ("pack", "3x20"), ("pack", "3x20", "--all")])
def test_a_missing_folder_is_refused_before_the_work(command, run, tmp_path):
    result = run(*command, "--out", tmp_path / "absent" / "picture.svg", status=1)
    assert "cannot write" in result.stderr and not result.stdout
