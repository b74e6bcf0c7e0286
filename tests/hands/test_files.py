"""Files of moves and of positions for the card games with hands, as people type and save them."""

import pytest

import coupsur
from coupsur.formats.move_files import typed_words
from coupsur.formats.position_files import read_positions

PLAYED = {
    "atout": "JD AC 6D 3C",
    "place-nette": "2H AC 8DxAC+7D 4D",
    "sept-familles": "second:KS no third:7S no",
    "pioche": "second:K no first:T TC",
    "menteur": "4D pass pass 6S challenge",
}


@pytest.fixture
def read(tmp_path):
    def moves(name, text, number=None, **options):
        (path := tmp_path / "moves.txt").write_text(text, "utf-8")
        return coupsur.convert(coupsur.game(name, **options), "moves", file=path, number=number)

    return moves


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("atout", "Atout, trump KC\n1 J♦ A ♣\n2 6d 3c!?\n"),
        ("atout", "As we played it\n- JD\n- AC\n- 6D\n- 3C.\n"),
        ("place-nette", "Place nette !\n1. 2H AC 2. 8D x AC + 7D 4D\n"),
        ("sept-familles", "7 familles\nGame: 1\nsecond: ks\nNo\ntroisième joueur : 7♠\nnon\n"),
        ("pioche", "Pioche\nK no\nfirst 10 TC\n"),
        ("menteur", "Menteur, partie 2\n4D passe passe\n6S menteur\n"),
    ],
)
def test_moves_as_people_type_them(read, name, text):
    assert read(name, text, seed=1) == PLAYED[name]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        *(("sept-familles", first) for first in ("first:7H", "secnd: 7h", "second:7X", "second:", "yes")),
        *(("place-nette", first) for first in ("KHxKS", "khxkz", "7H x 3S + 4D", "TX", "Moves: oops")),
        *(("menteur", first) for first in ("??", "menteur", "as", "1. oops")),
    ],
)
def test_a_refused_first_move_is_no_title(read, name, first):
    with pytest.raises(coupsur.IllegalMove, match="line 1, move 1: illegal move"):
        read(name, f"{first}\n{PLAYED[name]}\n", seed=1)


def test_an_unseen_card_may_be_the_first_move(tmp_path):
    (path := tmp_path / "moves.txt").write_text("??\npass\n")
    root = coupsur.game("menteur", ranks=2).position("hand2: AS 2H")
    assert coupsur.convert(root, "moves", file=path) == "?? pass"


def test_a_bare_number_is_a_rank_where_ranks_are_asked_for(read):
    with pytest.raises(coupsur.IllegalMove, match="A bare number is a rank here"):
        read("pioche", "1 second:K\n2 no\n", seed=1)


@pytest.mark.parametrize("name", PLAYED)
def test_the_lines_that_play_prints(read, name):
    deal, moves = coupsur.game(name, seed=1).start, PLAYED[name]
    assert read(name, f"Deal: {deal}\nMoves: {moves}\n", seed=1) == moves
    assert read(name, f"Premier joueur : 2H\nDonne : {deal}\nCoups : {moves}\n") == moves
    with pytest.raises(coupsur.InputError, match="line 1: this deal is not that of seed=2"):
        read(name, f"Deal: {deal}\nMoves: {moves}\n", seed=2)


def test_each_deal_opens_a_game(read):
    deal = coupsur.game("atout", seed=1).start
    text = f"Deal: {deal}\nMoves: JD AC\n\nDeal: {deal}\n2H\nKS\n"
    assert read("atout", text, number=1) == "JD AC"
    with pytest.raises(coupsur.IllegalMove, match="game 2, line 6, move 2"):
        read("atout", text, number=2)
    with pytest.raises(coupsur.InputError, match="holds 2 games"):
        read("atout", text)


def test_a_typed_line_may_have_spaces_in_its_moves():
    assert typed_words("second: 7h, 7H x 3S + 4D 2C") == ["second:7h", "7Hx3S+4D", "2C"]


@pytest.mark.parametrize("name", PLAYED)
def test_a_position_over_several_lines_is_not_cut_where_a_part_looks_whole(name):
    position = coupsur.game(name, seed=1).start.play(*PLAYED[name].split())
    rules, text = position.game.definition, position.show()
    upside_down = "\n".join(reversed(text.split("\n")))
    layouts = [text, text.replace(": ", ":\n"), text.replace("\nhand2", "\n\nhand2"), upside_down]
    found = read_positions(rules, "\n\n".join(["Our game", *layouts]).split("\n"))
    assert [state for _, state in found] == [rules.read(text)] * len(layouts)


def test_a_label_that_the_position_above_lacks_stays_with_its_own():
    rules = coupsur.game("atout", hands=3).definition
    above, below = "hand1: AS 3H 7D\ntrump: 5C", "score: 1 0\nhand1: AS 3H 7D\ntrump: 5C"
    deal = f"Deal: {coupsur.game('atout', seed=1).start}"
    found = read_positions(rules, f"{above}\n\n{below}\n{deal}\nMoves: JD AC".split("\n"))
    assert list(found) == [(1, rules.read(above)), (4, rules.read(below)), (7, rules.read(deal))]
