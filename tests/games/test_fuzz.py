"""Whatever is typed or saved, each parser gives an answer or one of our own errors."""

import json
from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import coupsur
from coupsur.formats.move_files import read_moves
from coupsur.formats.position_files import read_positions
from coupsur.formats.text import read_text
from coupsur.frames.conditions import Condition
from coupsur.games.catalogue import GAMES
from coupsur.games.contract.rules import ONGOING, words
from coupsur.model.limits import read_bytes, read_seconds
from tests.faults import ROOT
from tests.listed import WITH_MOVES

OUR_ERRORS = (coupsur.InputError, coupsur.LimitError)
AWKWARD = "\0\t\n\r \xa0\"'#*,-./:;=\\_|×–²٣İß\ufeff\ud800" + "0123456789abcxoXO"
NUMBERS = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "63",
    "64",
    "65",
    "999",
    "1e3",
    "1.5",
    "9" * 19,
    "9" * 5000,
    "²",
    "٣",
]
NOISE = st.text(AWKWARD, max_size=12) | st.text(max_size=12) | st.sampled_from(NUMBERS)
DRAWINGS = st.lists(st.text("##..._ xoBW", min_size=1, max_size=6), min_size=1, max_size=6).map("\n".join)
each_game = pytest.mark.parametrize("name", [entry.name for entry in GAMES])


def fuzz(examples):
    quiet = list(HealthCheck)
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=quiet
    )


def accepted(read, *arguments, **keywords):
    """What `read` returns, or None if it refuses. Whatever is then done with the result must not fail."""
    try:
        return read(*arguments, **keywords)
    except OUR_ERRORS:
        return None


@st.composite
def mangled(draw, texts):
    """One of the texts, with a few stretches replaced by noise or by its own characters."""
    text = original = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        length = draw(st.integers(0, 3))
        own = st.text(original or "?", min_size=length, max_size=length)
        text = text[:start] + draw(own | own | NOISE) + text[start + length :]
    return text


@cache
def samples(name):
    """Some positions of a game, and some of their moves."""
    positions, moves = [coupsur.game(name).start], ["pass"]
    while name in WITH_MOVES and len(positions) < 12 and (legal := positions[-1].moves):
        moves.append(legal[len(legal) // 2])
        positions.append(positions[-1].play(moves[-1]))
    return positions, moves


def assert_safe_for_kernels(position):
    rules = position.game.definition.fitted(position.state)
    assert position.game.position(str(position)) == position
    if rules.name not in WITH_MOVES:
        assert position.svg()
        return
    assert len(position.state) == rules.width
    if rules.has_chance or rules.max_moves > 100_000:
        return
    state, out = words(position.state), np.empty((4 * rules.max_moves + 4096, rules.width), np.int64)
    if rules.outcome(rules.data, state) == ONGOING:
        assert rules.moves(rules.data, state, out) <= rules.max_moves
    assert position.show()
    assert all(position.moves)


@each_game
@fuzz(25)
@given(data=st.data())
def test_positions_and_moves(name, data):
    positions, moves = samples(name)
    read = accepted(positions[0].game.position, data.draw(mangled(list(map(str, positions)))))
    played = accepted(data.draw(st.sampled_from(positions)).play, data.draw(mangled(moves)))
    for position in (read, played):
        if position is not None:
            assert_safe_for_kernels(position)


@each_game
def test_the_samples_pass_before_they_are_mangled(name):
    """A reader that refused everything would pass the other tests."""
    for position in samples(name)[0]:
        assert_safe_for_kernels(position)


@each_game
@fuzz(12)
@given(data=st.data())
def test_the_marks_of_a_position_in_any_order(name, data):
    """These are well formed, and far from any that play would reach."""
    start = samples(name)[0][0]
    board, space, rest = data.draw(st.sampled_from(list(map(str, samples(name)[0])))).partition(" ")
    cells, chance = [mark for mark in board if mark not in "/_"], data.draw(st.randoms(use_true_random=True))
    marks = iter(
        chance.sample(cells, len(cells)) if chance.random() < 0.7 else chance.choices(cells, k=len(cells))
    )
    text = "".join(mark if mark in "/_" else next(marks) for mark in board) + space + rest
    if (position := accepted(start.game.position, text)) is not None:
        assert_safe_for_kernels(position)


@each_game
@fuzz(20)
@given(data=st.data())
def test_rule_options(name, data):
    if options := samples(name)[0][0].game.definition.options:
        option = data.draw(st.sampled_from(options))
        known = [option.default or "1", *option.choices]
        sizes = st.tuples(st.integers(0, 9), st.integers(0, 9)).map("{0[0]}x{0[1]}".format)
        value = data.draw(mangled(known) | st.sampled_from(NUMBERS) | (DRAWINGS if option.file else sizes))
        if (game := accepted(coupsur.game, name, **{option.name: value})) is not None:
            assert coupsur.game(name, **game.rules) == game
            assert_safe_for_kernels(game.start)


@fuzz(200)
@given(
    figure=mangled(["6x10", "3x4x5", "8x8-centre", "##../####/IIIII"]) | DRAWINGS,
    pieces=mangled(["FILN", "Y*10", "A=##/#_*4 B=###", "##\n#\n\n###\n"]) | st.just("FILNPTUVWXYZ"),
    place=st.lists(mangled(["I:a1a2a3a4a5", "I:a1.1a2.1"]), max_size=1),
    touch=st.lists(mangled(["IX"]), max_size=1),
)
def test_figures_pieces_and_conditions(figure, pieces, place, touch):
    for arguments in (
        {"figure": figure},
        {"pieces": pieces},
        {"place": place},
        {"touch": touch, "edge": touch},
    ):
        is_stdin = arguments == {"figure": "-"}
        if not is_stdin and (puzzle := accepted(coupsur.pack, **arguments)) is not None:
            assert repr(puzzle).startswith("<puzzle: ")


@pytest.mark.parametrize(
    ("name", "option", "texts"),
    [
        ("toiles-et-chaines", "board", ["4 14\n9 again\n17 7\n", "from,to\n4,14\n17,7\n"]),
        ("tangram", "board", ["..db..\n.d##b.\n..##..\n..##..\n", "d#b"]),
    ],
)
@fuzz(150)
@given(data=st.data())
def test_files_that_are_no_plain_drawing(name, option, texts, data):
    if (game := accepted(coupsur.game, name, **{option: data.draw(mangled(texts))})) is not None:
        assert coupsur.game(name, **game.rules) == game
        assert game.start.show()


@fuzz(400)
@given(mangled(["pegs <= 8 and value == 'win'", "pegs in [1, 2] | ~(pegs % 2 == 1)", "1 < pegs - 1 != 3.5"]))
def test_where(text):
    columns = {"pegs": np.arange(3), "value": np.array(["win", "draw", "loss"])}
    if (holds := accepted(lambda: Condition(text, columns).may_hold(columns, 3))) is not None:
        assert (holds.dtype, holds.shape) == (bool, (3,))


@fuzz(200)
@given(mangled(["4GiB", "1.5 mo", "30s", "1e3 ms", "Ours et Chèvres"]))
def test_limits_and_names(text):
    for read in (read_bytes, read_seconds):
        if (limit := accepted(read, text)) is not None:
            assert limit > 0
    if (game := accepted(coupsur.game, text)) is not None:
        assert coupsur.game(game.name) == game


@fuzz(200)
@given(
    text=mangled(
        [
            'note,position\n"a, b",oo../oooo/oooo/oooo\n',
            "Title\noo..\noooo\noooo\noooo\n",
            "n;move\n1;a1-a3\n",
        ]
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]),
    prefix=st.sampled_from([b"", b"", b"PK\x03\x04"]) | st.binary(max_size=3),
)
def test_files(tmp_path, text, encoding, prefix):
    (path := tmp_path / "saved").write_bytes(prefix + text.encode(encoding, "replace"))
    if (content := accepted(read_text, path)) is not None:
        lines = content.split("\n")
        found = [*read_positions(samples("nimbi")[0][0].game.definition, lines), *read_moves(content)]
        assert all(1 <= number <= len(lines) for number, _ in found)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 600) | st.floats() | NOISE,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["size", "board", "x"]), inner)
    ),
    max_leaves=5,
)


@fuzz(60)
@given(data=st.data())
def test_proofs(tmp_path, data):
    proof = json.loads((ROOT / "tests" / "reference" / "golomb_5x5_proof.json").read_text())
    proof[data.draw(st.sampled_from(list(proof)))] = data.draw(JSON)
    (path := tmp_path / "proof.json").write_text(json.dumps(proof))
    try:
        proven = coupsur.verify_proof(path)
    except (coupsur.BadProof, *OUR_ERRORS):
        return
    assert proven["winner"] == "first"
