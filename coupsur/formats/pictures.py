"""Save a picture as SVG, PNG or PDF, by the ending of the file's name."""

import os
from collections.abc import Iterable
from functools import cache
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from coupsur.formats.extras import extra
from coupsur.formats.output import check_writable, replacing
from coupsur.games.contract.errors import InputError

PICTURES = (".png", ".svg", ".pdf")
MOST_PNG_PIXELS = 85_000_000  # Pillow warns of an image that is a little larger
_PNG_SCALE = 2


def picture_suffix(out: str | os.PathLike[str], also: str = "") -> str:
    """The ending of a picture's name. `also` lists the caller's other endings, for the message."""
    if (suffix := Path(out).suffix.lower()) not in PICTURES:
        raise InputError(f"cannot draw {out}: its name must end in {', '.join([*also.split(), *PICTURES])}")
    return suffix


def check_saving(out: str | os.PathLike[str], also: str = "") -> str:
    """The file's suffix. Raise an error, before any work, if `save_picture` could not write the file."""
    if (suffix := picture_suffix(out, also)) != ".svg":
        _converter()
    check_writable(out)
    return suffix


def save_picture(svg: str, out: str | os.PathLike[str]) -> None:
    """Save an SVG document. A PNG gets two pixels per unit, or fewer if it would be very large."""
    suffix = check_saving(out)
    _, root = next(ElementTree.iterparse(StringIO(svg), ["start"]))
    area = float(root.attrib["width"]) * float(root.attrib["height"])
    if not area and suffix != ".svg":
        raise InputError(f"there is nothing to draw, so {out} is not written")
    with replacing(out) as draft:
        if suffix == ".svg":
            draft.write_text(svg, encoding="utf-8")
        elif suffix == ".pdf":
            draft.write_bytes(_converter().svg_to_pdf(svg))
        else:
            scale = min(_PNG_SCALE, (MOST_PNG_PIXELS / area) ** 0.5)
            draft.write_bytes(_converter().svg_to_png(svg, scale))


def save_pages(svgs: Iterable[str], out: str | os.PathLike[str]) -> None:
    """A PDF with a page for each SVG document, whose units are points."""
    writer = extra("pypdf", "plot").PdfWriter()
    with replacing(out) as draft:
        for svg in svgs:
            writer.append(BytesIO(_converter().svg_to_pdf(svg)))
        writer.compress_identical_objects()  # each page came with its own font and colour profile
        writer.write(draft)


@cache
def _converter() -> Any:
    """The vl-convert module, with matplotlib's fonts added.

    It has no monospace font of its own, and drops text that has no font.
    """
    converter = extra("vl_convert", "plot")
    converter.register_font_directory(str(Path(extra("matplotlib", "plot").get_data_path(), "fonts", "ttf")))
    return converter
