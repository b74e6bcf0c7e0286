"""Counts against the literature, against a naive search, and one engine against the other."""

import random
import re
from collections import Counter
from itertools import combinations
from math import prod

import pytest

import coupsur
from coupsur.solvers.families.packing import bitboard
from tests.naive.main.pentaminos import DRAWINGS, at_origin, cells, piece_set

ONE_SIDED = "FILNPTUVWXYZ A=##./.##/.#. B=.#/.#/.#/## C=#./#./##/.# D=##/##/.# E=#./##/#./#. G=.##/.#./##."


@pytest.mark.parametrize(
    ("figure", "pieces", "packings", "symmetries"),
    [
        ("6x10", "", 2339, 4),
        ("5x12", "", 1010, 4),
        ("4x15", "", 368, 4),
        ("3x20", "", 2, 4),
        ("8x8-centre", "", 65, 8),
        ("8x8-corners", "", 2170, 8),
        ("8x8", "O", 16146, 8),
        ("2x3x10", "", 12, 8),
        ("2x5x6", "", 264, 8),
        ("3x4x5", "", 3940, 8),
    ],
)
def test_published_counts(figure, pieces, packings, symmetries):
    answer = coupsur.pack(figure, pieces="FILNPTUVWXYZ" + pieces).to_dict(count=True)
    assert (answer["solutions"], answer["oriented"]) == (packings, packings * symmetries)


@pytest.mark.parametrize(
    ("figure", "tilings"), [("2x30", 1346269), ("8x8", 12988816), ("12x12", 53060477521960000), ("2x2x2", 9)]
)
def test_domino_tilings(figure, tilings):
    """Fibonacci's numbers, Kasteleyn's, and the matchings of the cube."""
    area = prod(map(int, figure.split("x")))
    assert coupsur.pack(figure, pieces=f"A=##*{area // 2}").count(oriented=True) == tilings


def test_a_count_past_a_word_is_refused():
    with pytest.raises(coupsur.LimitError, match=r"2\^63"):
        coupsur.pack("2x100", pieces="A=##*100").count(oriented=True)


def test_a_reflection_counts_when_each_one_sided_piece_has_its_image():
    """Knuth, Dancing Links: the eighteen one-sided pentominoes fill 3x30 in 46 ways."""
    answer = coupsur.pack("3x30", pieces=ONE_SIDED, flips=False).to_dict(count=True)
    assert (answer["solutions"], answer["oriented"]) == (46, 184)


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_and_small_blocks_change_nothing(threads, monkeypatch):
    monkeypatch.setattr(bitboard, "COUNTING_BLOCK", 256)
    puzzle = coupsur.pack("4x15", threads=threads)
    assert puzzle.count() == len(set(puzzle.packings())) == 368
    assert len(set(puzzle.packings(oriented=True))) == 4 * 368


@pytest.mark.parametrize("gap", [1, 20, 70])
def test_islands_farther_apart_than_the_window(gap):
    figure = "/".join(["###" + "." * gap + "####"] * 2)
    assert coupsur.pack(figure, pieces="A=##*7").count(oriented=True) == 3 * 5


def test_a_figure_too_wide_for_the_window():
    """A frame one cell thick: each corner takes a V, and what is left of each side three copies of I."""
    figure = "/".join(["#" * 21, *["#" + "." * 19 + "#"] * 19, "#" * 21])
    puzzle = coupsur.pack(figure, pieces="V*4 I*12")
    assert puzzle.count(oriented=True) == len(list(puzzle.packings())) == 1
    wider = coupsur.pack(figure, pieces="L*4 I*12")
    assert (wider.count(), wider.count(oriented=True)) == (1, 2)


def test_a_box_agrees_with_cp_sat():
    answers = [
        coupsur.pack("2x2x4", pieces="O*2 A=##/#.*2 B=##", engine=engine).to_dict(count=True)
        for engine in ("bitboard", "cp-sat")
    ]
    assert len({(answer["solutions"], answer["oriented"]) for answer in answers}) == 1
    assert answers[0]["solutions"] * 16 > answers[0]["oriented"] > 0


# A naive search. A packing is a frozenset of (letter, frozenset of points).

MOTIONS = [
    lambda r, c, a=a, b=b, swap=swap: (a * c, b * r) if swap else (a * r, b * c)
    for a in (1, -1)
    for b in (1, -1)
    for swap in (False, True)
]
SHAPES = ["#", "##", "###", "##/#.", "##/##", "###/#..", "###/..#", "###/.#.", "##./.##", ".##/##."]
SHAPES += [DRAWINGS[letter] for letter in "PUL"]


def around(points):
    return {(r + dr, c + dc) for r, c in points for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))}


def naive_packings(empty, stock, kinds):
    if not empty:
        yield frozenset()
        return
    top, left = min(empty)
    for letter in +stock:
        for turn in kinds[letter][1]:
            covered = frozenset((top + r, left + c) for r, c in turn)
            if covered <= empty:
                for rest in naive_packings(empty - covered, stock - Counter(letter), kinds):
                    yield rest | {(letter, covered)}


def meets(packing, figure, conditions):
    on_edge = {(letter, not around(points) <= figure) for letter, points in packing}
    touching = {frozenset((a, b)) for (a, one), (b, other) in combinations(packing, 2) if around(one) & other}
    return (
        all((letter, False) not in on_edge for letter in conditions["edge"])
        and all((letter, True) not in on_edge for letter in conditions["inside"])
        and all(frozenset(pair) in touching for pair in conditions["touch"])
        and all(frozenset(pair) not in touching for pair in conditions["apart"])
    )


def naive_symmetries(figure, kinds, conditions, fixed):
    """Each is a function on packings."""
    for motion in MOTIONS:
        (r0, c0), (r1, c1) = min(motion(*point) for point in figure), min(figure)
        sent = {p: (motion(*p)[0] - r0 + r1, motion(*p)[1] - c0 + c1) for p in figure}
        renamed = {
            a: b
            for a, (copies, turns) in kinds.items()
            for b in kinds
            if kinds[b] == (copies, {at_origin({motion(*p) for p in turn}) for turn in turns})
        }
        if set(sent.values()) != figure or len(renamed) < len(kinds):
            continue

        def image(packing, sent=sent, renamed=renamed):
            return frozenset((renamed[name], frozenset(map(sent.get, points))) for name, points in packing)

        if image(fixed) == fixed and all(
            {frozenset(map(renamed.get, term)) for term in terms} == set(map(frozenset, terms))
            for terms in conditions.values()
        ):
            yield image


def as_set(packing, height):
    return frozenset(
        (text[0], frozenset((height - int(n), ord(f) - 97) for f, n in re.findall(r"([a-z])(\d+)", text)))
        for text in packing.placements
    )


def random_puzzle(chance):
    """Draw puzzles until the pieces have the figure's area, and no two kinds have one shape."""
    while True:
        height, width = chance.choice([1, 2, 3, 4, 4, 4]), chance.randint(4, 5)
        figure = {(r, c) for r in range(height) for c in range(width)}
        if height > 2 and width > 2 and chance.random() < 0.4:
            r, c = chance.choice(sorted(figure))
            figure -= {(r, c), chance.choice([(r, c), (height - 1 - r, width - 1 - c), (r, width - 1 - c)])}
        drawing = "/".join("".join(".#"[(r, c) in figure] for c in range(width)) for r in range(height))
        shapes = chance.sample(SHAPES, chance.randint(1, 4))
        copies = [chance.choice([1, 1, 1, 2, 2, 3, 4]) for _ in shapes]
        pieces = " ".join(f"{a}={shape}*{n}" for a, shape, n in zip("ABCD", shapes, copies, strict=False))
        flips = chance.choice(["yes", "no"])
        area = sum(shape.count("#") * n for shape, n in zip(shapes, copies, strict=True))
        if area == len(figure) and sum(copies) <= 6:
            turns = [frozenset(turns) for _, turns in piece_set(pieces, flips).values()]
            if len(set(turns)) == len(turns):
                return drawing, pieces, flips


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.long) for n in range(4, 24))]
)
def test_random_puzzles_agree_with_a_naive_search(seed):
    chance, solvable = random.Random(seed), 0
    for _ in range(30):
        drawing, pieces, flips = random_puzzle(chance)
        figure, kinds, height = cells(drawing, "#"), piece_set(pieces, flips), drawing.count("/") + 1
        stock = Counter({letter: copies for letter, (copies, _) in kinds.items()})
        every = set(naive_packings(figure, stock, kinds))
        if not every and chance.random() < 0.8:
            continue
        conditions = {"edge": [], "inside": [], "touch": [], "apart": []}
        for name in chance.sample(list(conditions), chance.choice([0, 0, 1, 2])):
            size = 2 if name in ("touch", "apart") else 1
            if stock.total() >= size:
                conditions[name].append("".join(chance.sample(list(stock.elements()), size)))
        some = sorted((name, sorted(points)) for packing in every for name, points in packing)
        fixed = [chance.choice(some)] if some and chance.random() < 0.3 else []
        place = [f"{a}:" + "".join(f"{chr(97 + c)}{height - r}" for r, c in points) for a, points in fixed]
        fixed = frozenset((name, frozenset(points)) for name, points in fixed)
        every = {packing for packing in every if fixed <= packing and meets(packing, figure, conditions)}
        symmetries = list(naive_symmetries(figure, kinds, conditions, fixed))
        orbit = {packing: frozenset(image(packing) for image in symmetries) for packing in every}
        solvable += bool(every)
        for engine in ("bitboard", "cp-sat")[: 1 + (len(every) < 100)]:
            case = {"pieces": pieces, "flips": flips, "place": place, "engine": engine, **conditions}
            puzzle = coupsur.pack(drawing, **case)
            answer = puzzle.to_dict(count=True)
            counts = answer["solutions"], answer["oriented"]
            assert counts == (len(set(orbit.values())), len(every)), (drawing, case)
            listed = [orbit[as_set(packing, height)] for packing in puzzle.packings()]
            assert Counter(listed) == Counter(set(orbit.values())), (drawing, case)
            assert Counter(as_set(p, height) for p in puzzle.packings(oriented=True)) == Counter(every)
            found = puzzle.solve()
            assert as_set(found, height) in every if every else found is None
    assert solvable


@pytest.mark.parametrize(
    ("figure", "pieces"),
    [
        ("3x3x3", "O P U A=##/#.*3 B=###/.#."),
        ("2x3x3", "P A=###/#.. B=##/#.*3"),
        ("2x2x3", "O A=##/#. B=### C=##"),
        ("5x5", "X P L A=##*2 B=##/#.*2"),
        ("5x5", "A=# O*2 B=###/#..*3 C=###/.#."),
        ("4x4", "O A=###*2 B=##*3"),
    ],
)
def test_spending_symmetry_on_two_pieces_loses_nothing(figure, pieces):
    """Listing with images apart uses no symmetry; counting uses all that it can."""
    puzzle = coupsur.pack(figure, pieces=pieces)
    answer = puzzle.to_dict(count=True)
    assert answer["oriented"] == puzzle.table(oriented=True).packing.max()
    assert answer["solutions"] == puzzle.table().packing.max()
