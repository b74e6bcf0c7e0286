"""Positions of the games with hidden hands as people type them, and those that no game comes to."""

import random
import re
from itertools import combinations_with_replacement

import pytest

import coupsur
from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition
from coupsur.games.families.hands.kernels.layout import FINISHED, STAGE
from tests.naive.hands import GAMES, shuffled

ATOUT = "AS 3H 7D ?? ?? ?? 5C ??*33"
SCOPA = "hand1: 7H 2S 9D table: 3S 4D TC AH"


def game_of(words):
    """`khol ranks=3` gives that game."""
    name, *options = words.split()
    return coupsur.game(name, **dict(option.split("=") for option in options))


@pytest.mark.parametrize(
    ("game", "typed", "written"),
    [
        ("atout", "hand1: AS 3H 7D trump: 5C", ATOUT),
        ("atout", "main1: A♠ 3♥ 7♦ atout: 5♣", ATOUT),
        ("atout", "hand: as, 3h, 7d; trump: 5c", ATOUT),
        ("atout", "first: 7D AS 3H\ntrump: 5C\n", ATOUT),
        (
            "atout",
            "hand: AS 3H 7D trump: 5C trick: KH turn: 2",
            "hand1: ?? ?? hand2: AS 3H 7D trump: 5C trick: KH stock: ??*33 turn: second",
        ),
        ("place-nette", "hand1: 7H 2S 9D table: 3S 4D 10C AH", "2S 7H 9D ?? ?? ?? AH 3S 4D TC ??*30"),
        ("khol", "hand: R♠ D♥ V♦ 10♣ table: 1♠ 2♠ 3♠ 4♠", "TC JD QH KS ??*4 AS 2S 3S 4S ??*40"),
        ("devoile-la-couleur", "hand1: AS 3S 7S 9S 2H 5D KC", "AS 2H 3S 5D 7S 9S KC ??*45"),
        ("moucheron", "hand1: AS 3H 7D", "hand1: AS 3H 7D hand2: ?? ?? ?? stock: ??*46 turn: first"),
        (
            "pioche",
            "hand1: AS 3H 7D 9C KS 5S 5D",
            "hand1: AS 3H 7D 9C KS hand2: ??*7 won1: 5S 5D stock: ??*38 turn: first",
        ),
        (
            "pioche",
            "hand1: AS AC 2S 2C 3S 4S 5S hand2: ??*7 unsure: first fresh: A",
            "hand1: 3S 4S 5S hand2: ??*7 won1: AS AC 2S 2C stock: ??*38 turn: first",
        ),
        ("domino ranks=2", "hand1: AS 2S lacks2: K", "AS 2S ??*6"),
        (
            "en-cherchant-la-paix ranks=2",
            "hand1: AS calls: 5",
            "hand1: AS hand2: ?? hand3: ?? hand4: ?? hand5: ?? hand6: ?? calls: 5 aside: ?? ?? turn: sixth",
        ),
    ],
)
def test_a_position_is_read_as_people_type_it(game, typed, written):
    assert str(game_of(game).position(typed)) == written


@pytest.mark.parametrize(
    ("game", "typed", "cause"),
    [
        ("atout", "", "neither a deal nor"),
        ("atout", "??*99999999999", "is not a card"),
        ("atout", "hand1: AS 3H 7D", "takes the turned card"),
        ("atout", "hand1: AS 3H 7D trump: 5C turn: third", "none of first, second"),
        ("atout", "hand1: AS 3H 7D trump: 5C won1: ?? ??", "needs its name"),
        ("atout", "hand1: AS 3H 7D first: 2S trump: 5C", "given twice"),
        (
            "tout-le-monde-passe ranks=2",
            "hand1: ??*2 hand2: ?? hand3: ??*2 table: AC 2C",
            "'opening:' is not",
        ),
        ("place-nette", "hand1: 7H 2S 9D table: 3S 4D TC", "'hand2:' is not given"),
        ("pioche", "hand1: ??*7 hand2: ??*7 request: 7", "'asker:' is not given"),
    ],
)
def test_a_text_that_is_no_position_is_refused(game, typed, cause):
    with pytest.raises(UnreadablePosition, match=cause):
        game_of(game).position(typed)


@pytest.mark.parametrize(
    ("game", "typed", "cause"),
    [
        ("atout", "??*39", "39 are given"),
        ("atout", "hand1: AS AS 7D trump: 5C", "AS is there twice"),
        ("atout", "hand1: AS 9H 7D trump: 5C", "9H is not in this game's pack"),
        ("atout", "hand1: AS 3H 7D 2D trump: 5C", "they would have 3, 3"),
        ("atout", "hand1: AS 3H 7D trump: hearts", "give the turned card"),
        ("atout", "hand1: AS 3H 7D trump: 5C trick: 2S 4S", "a trick is gathered"),
        ("atout", "hand1: AS 3H 7D trump: 5C won1: 2S", "tricks of 2"),
        ("atout hands=3", "hand1: AS 3H 7D trump: 5C score: 3 0", "from 0 to 2"),
        ("coeurs ranks=2", "hand1: AS AC AH hand2: AD hand3: 2S 2C hand4: 2H 2D", "would have 2, 2, 2, 2"),
        ("domino ranks=3", "hand1: ??*2 hand2: ??*3 hand3: ??*3 hand4: ??*3 table: 2S", "opens with 2H"),
        ("domino ranks=3", "hand1: ??*2 hand2: ??*2 hand3: ??*3 hand4: ??*3 table: 2H AS", "not joined"),
        ("domino ranks=1", "hand1: - hand2: - hand3: AC hand4: AD table: AH AS", "as soon as one is empty"),
        ("domino ranks=2", "hand1: AS AC lacks2: AH lacks3: AH lacks4: AH", "no deal of the unseen cards"),
        ("domino ranks=2", "hand1: AS AC lacks1: AS", "first holds AS"),
        ("place-nette", f"{SCOPA} hand2: ??", "hands have 3, 1 cards"),
        ("place-nette", f"{SCOPA} sweeps: 1 0", "too few cards"),
        ("place-nette", f"{SCOPA} last: first", "has won no card"),
        ("place-nette", f"{SCOPA} hand2: ??*3 won1: 5S 2C 3C", "no deal leaves a stock of 27"),
        ("place-nette", "hand1: ??*3 hand2: ??*3 table: AS AC AH AD 2C 2H 3S 3C 4S 4C", "equal rank"),
        ("place-nette ranks=3", "hand1: AS AC hand2: 2S 2C won1: AH AD 2H 2D 3S 3C 3H 3D", "no deal leaves"),
        ("khol", "hand1: 7H 2S 9D KC hand2: ??*4", "a deal leaves only 40"),
        ("grand-bal-des-jumeaux", "hand1: ??*6 hand2: ??*6 table: AS AC", "equal rank"),
        ("sept-familles ranks=2", "hand1: ??*4 hand2: ?? hand3: ?? won1: AS AC", "do not make sets of 4"),
        ("sept-familles ranks=1", "hand1: ??*4 hand2: - hand3: -", "no deal of the unseen cards"),
        ("pioche", "hand1: ??*14 hand2: ??*7", "no deal of the unseen cards"),
        ("pioche", "hand1: AS hand2: ??", "a deal leaves only 38"),
        ("pioche", "hand1: ??*13 hand2: ?? holds2: 2 3", "no deal of the unseen cards"),
        ("pioche", "hand1: ??*7 hand2: ??*7 asker: first request: 7", "between two players"),
        ("menteur", "hand1: ??*13 hand2: ??*13 hand3: ??*12 number: 1", "sets 1 aside"),
        ("menteur", "hand1: ??*13 hand2: ??*13 hand3: ??*13 number: 11", "from 1 to 10"),
        ("menteur", "hand1: ??*12 hand2: ??*13 hand3: ??*13 table: ?? by: first number: 1", "another player"),
        ("menteur", "hand1: - hand2: - hand3: ??*39 number: 1", "play ends as soon as"),
        ("devoile-la-couleur", "hand1: AS 3S", "hands have 2, 7, 7, 7"),
        ("en-cherchant-la-paix", "hand1: AS AC AH 3D 2S calls: 7", "from 0 to 6"),
        ("en-cherchant-la-paix", "hand1: AS AC AH 3D 2S calls: 2 turn: first", "not the turn of first"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(game, typed, cause):
    with pytest.raises(ImpossiblePosition, match=cause):
        game_of(game).position(typed)


def spoilt(position, luck):
    """The position's text, with a few cards moved or hidden, or a part dropped or made up."""
    labels = position.game.definition.piles
    places = [label for label in labels if re.match("hand|won|laid|table|trick|stock|aside", label)]
    lines = (line.split(": ") for line in position.show().splitlines())
    parts = {label: re.sub("[()-]", "", text).split() for label, text in lines}
    for kind in luck.choices(["move", "move", "hide", "drop", "make up"], k=luck.randint(1, 2)):
        source = parts.setdefault(luck.choice(places), [])
        if kind == "move" and source:
            parts.setdefault(luck.choice(places), []).append(source.pop())
        elif kind == "hide":
            source[:] = ["??"] * len(source)
        elif kind == "drop":
            del parts[luck.choice(list(parts))]
        else:
            parts[luck.choice(labels)] = [
                luck.choice(["first", "2", "A", "3H", "KS", "1 1", "all", "none", "??"])
            ]
    return " ".join(f"{label}: {' '.join(words)}" for label, words in parts.items() if words)


@pytest.mark.parametrize("name", GAMES)
def test_a_spoilt_position_is_refused_or_else_can_be_played_and_read_back(name):
    game, luck, accepted = coupsur.game(name, ranks=4), random.Random(1), 0
    line = [game.position(" ".join(shuffled(name, game.rules, luck)))]
    while len(line) < 20 and line[-1].moves:
        line.append(line[-1].play(luck.choice(line[-1].moves)))
    for _ in range(60):
        try:
            position = game.position(text := spoilt(luck.choice(line), luck))
        except (ImpossiblePosition, UnreadablePosition):
            continue
        accepted += 1
        assert str(game.position(str(position))) == str(position), text
        assert bool(position.moves) == (position.state[STAGE] != FINISHED), text
        assert len(position.moves) <= game.definition.shape.most_options, text
    assert 0 < accepted < 60


@pytest.mark.parametrize(("name", "hand"), [("khol", 4), ("as-qui-prend-tout", 3), ("prends-le-paquet", 3)])
def test_the_fullest_tables_leave_room_for_every_move_of_an_unnamed_hand(name, hand):
    """A table has one card of each rank at most, but for three more from the deal."""
    game, counts = coupsur.game(name), []
    for extra in combinations_with_replacement("A234", 3):
        table = [rank + suit for rank in "A23456789T" for suit in "SCHD"[: 1 + extra.count(rank)]]
        for kept in table, table[:-3]:
            own = ["TD", "TH", "9D", "9H"][:hand]
            won = ["8D", "8H", "7D", "7H", "6D", "6H"][: 6 - (len(kept) - 4) % 6]
            text = f"hand1: ??*{hand} hand2: {' '.join(own)} table: {' '.join(kept)} won1: {' '.join(won)}"
            text += " last: first" * (name == "prends-le-paquet")
            counts.append(len(game.position(text).moves))
    assert 20 < max(counts) <= game.definition.shape.most_options


@pytest.mark.parametrize(
    ("game", "moves"), [("sept-familles players=6", 260), ("en-cherchant-la-paix players=10", 45)]
)
def test_the_most_seats_leave_room_for_every_request(game, moves):
    start = game_of(f"{game} seed=1").start
    assert len(start.moves) == moves <= start.game.definition.shape.most_options
