"""Pictures in files: SVG, PNG or PDF by the ending."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import coupsur
from coupsur.packing import sheets
from coupsur.render.colours import tile_fill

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
