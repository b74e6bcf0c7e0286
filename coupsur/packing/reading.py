"""Read what a user gives for a packing puzzle: its pieces, its figure and its conditions."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias, Unpack

from coupsur.formats.text import is_file, read_text
from coupsur.games.contract.errors import BadOption, InputError, excerpt, suggest
from coupsur.games.contract.options import Option
from coupsur.games.equipment.figures import HOLES, Figure, drawn_figure, known_figure, piece_named
from coupsur.games.equipment.polyominoes import PENTOMINOES, Piece, read_pieces
from coupsur.model.limits import Limits, start_run
from coupsur.packing.spec import PuzzleSpec
from coupsur.solvers.families.packing.packer import ENGINES
from coupsur.solvers.families.packing.problem import Conditions, Pair, check_size

TextOrPath: TypeAlias = str | os.PathLike[str]
Texts: TypeAlias = str | Iterable[str]

_PATH = re.compile(r"[a-z]\.[a-z]{3}|[a-eghjkmq-s]")  # an extension, or a letter that no pentomino has


def read_spec(
    figure: TextOrPath,
    *,
    pieces: TextOrPath = PENTOMINOES,
    flips: bool | str = True,
    gaps: bool | str = False,
    place: Texts,
    edge: Texts,
    inside: Texts,
    touch: Texts,
    apart: Texts,
    engine: str,
    **limits: Unpack[Limits],
) -> PuzzleSpec:
    """Check and read the arguments of `coupsur.pack`."""
    if engine not in ENGINES:
        raise InputError(f"unknown engine {excerpt(engine)}: it is one of {', '.join(ENGINES)}")
    start_run(limits)  # refuse a bad limit now
    may_flip = _is_yes("flips", flips)
    piece_set = _pieces_from(pieces, may_flip)
    shape = _figure_from(figure, piece_set, may_flip)
    if len(shape.sides) == 3 and not may_flip:
        raise BadOption("flips=no has no meaning in a box, where turning a piece can flip it")
    for move in _several(place):
        check_size(shape)
        shape = shape.with_placed(move, piece_set, may_flip)
    conditions = _conditions_from(piece_set, edge, inside, touch, apart)
    return PuzzleSpec(shape, piece_set, may_flip, conditions, engine, limits, _is_yes("gaps", gaps))


def _is_yes(option: str, value: bool | str) -> bool:
    return (
        Option(option, None, "", ("yes", "no")).standard(value) == "yes"
        if isinstance(value, str)
        else bool(value)
    )


def _several(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


@contextmanager
def _naming(where: str, kind: type[InputError] | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise (kind or type(error))(f"{where}: {error}") from None


def _pieces_from(source: TextOrPath, flips: bool) -> list[Piece]:
    text = os.fspath(source)
    from_file = is_file(text) or not isinstance(source, str)
    with _naming(text if from_file else "option 'pieces'", BadOption):
        return read_pieces(read_text(text) if from_file else text, flips)


def _figure_from(source: TextOrPath, pieces: Sequence[Piece], flips: bool) -> Figure:
    text = os.fspath(source)
    if isinstance(source, str) and (figure := known_figure(text)):
        return figure
    if text == "-" or is_file(text) or not isinstance(source, str):
        drawing = read_text(text)
        with _naming(text):
            return drawn_figure(drawing, pieces, flips)
    is_surely_drawn = "#" in text or "\n" in text
    if is_surely_drawn or "/" in text:
        try:
            return drawn_figure(text, pieces, flips)
        except InputError:
            if is_surely_drawn or not _PATH.search(text):
                raise
    raise InputError(
        f"the figure {excerpt(text)} is not a file, a size such as 6x10 or 3x4x5, a drawing, "
        f"or one of {', '.join(HOLES)}.{suggest(text, HOLES)}"
    )


def _conditions_from(
    pieces: Sequence[Piece], edge: Texts, inside: Texts, touch: Texts, apart: Texts
) -> Conditions:
    def kinds(text: str) -> list[int]:
        return [pieces.index(piece_named(name, pieces)) for name in re.sub(r"[\s,;:+-]", "", text)]

    def pair(text: str) -> Pair:
        if len(both := sorted(kinds(text))) != 2:
            raise InputError(f"{excerpt(text)} is not a pair of pieces, such as IX")
        if both[0] == both[1] and pieces[both[0]].copies == 1:
            raise InputError(f"{excerpt(text)} names one piece twice, and there is only one of it")
        return both[0], both[1]

    on_edge, off_edge = (frozenset(kinds("".join(_several(texts)))) for texts in (edge, inside))
    touching, parted = (frozenset(map(pair, _several(texts))) for texts in (touch, apart))
    return Conditions(on_edge, off_edge, touching, parted)
