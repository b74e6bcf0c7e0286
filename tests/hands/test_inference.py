"""What a seat infers from the moves that it sees, against every deal that agrees with them."""

import random
import re
from collections import Counter
from copy import copy
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare

import coupsur
from coupsur.games.contract.errors import IllegalMove
from coupsur.games.equipment.cards import NAMES
from coupsur.games.families.hands.kernels.asking import DECLARING
from coupsur.games.families.hands.kernels.layout import NAMED, PLACE_WORDS, PLACES, STAGE
from coupsur.games.families.hands.spread import cards_in
from tests.naive.hands import GAMES, shuffled
from tests.naive.hands.table import SEATS, in_order

HIDDEN = [name for name in GAMES if name != "en-cherchant-la-paix"]
ASKING = ("sept-familles", "pioche", "moucheron")
MOST_MOVES = 40
# Packs so small that every deal can be listed
TINY = [
    ("atout", {"ranks": 2}),
    ("coeurs", {"ranks": 2}),
    ("domino", {"ranks": 2}),
    ("tout-le-monde-passe", {"ranks": 3}),
    ("place-nette", {"ranks": 3}),
    ("as-qui-prend-tout", {"ranks": 3, "must-take": "yes"}),
    ("prends-le-paquet", {"ranks": 3, "players": 3}),
    ("khol", {"ranks": 4, "must-take": "yes"}),
    ("grand-bal-des-jumeaux", {"ranks": 3}),
    ("pioche", {"ranks": 5}),
    ("pioche", {"ranks": 4, "ask": "held"}),
    ("moucheron", {"ranks": 3}),
    ("moucheron", {"ranks": 3, "ask": "held"}),
]
SAMPLES_A_DEAL = 30


def dealt_cards(naive, seat):
    return {card for taker, card in naive.drawn if taker == seat}


def start_of_view(game, cards, naive, seat):
    seen = dealt_cards(naive, seat) | naive.table | {getattr(naive, "turned", None)}
    view = game.position(" ".join(card if card in seen else "??" for card in cards))
    view = caught_up(view, naive, seat, [])
    while game.name == "domino" and view.to_move != SEATS[naive.turn]:
        view = view.play("pass")
    return view


def caught_up(view, naive, seat, drawn):
    """Name the cards that the seat has drawn or been shown, and say which sets the other hands lay down."""
    rules = view.game.definition
    while not view.is_over:
        if rules.is_naming(view.state):
            view = view.play(drawn.pop(0))
        elif view.game.name in ASKING and view.state[STAGE] == DECLARING:
            declarer = SEATS.index(view.to_move)
            laid = {NAMES[card] for card in rules.spread(view.state).piles[declarer].cards}
            view = view.play("+".join(in_order(naive.won[declarer] - laid)[: naive.set_size]) or "none")
        else:
            break
    return view


def followed(game, cards, seat, luck, most_moves=MOST_MOVES):
    """Each move as the seat sees it, the true game after it, and the seat's view. The first has no move."""
    naive = GAMES[game.name](game.rules, cards)
    view = start_of_view(game, cards, naive, seat)
    yield None, naive, view
    for _ in range(most_moves):
        if naive.is_over:
            return
        before, move = naive, luck.choice(naive.moves())
        naive, seen = before.play(move), before.as_seen(move, seat)
        drawn = [card for taker, card in naive.drawn if taker == seat]
        if move == "challenge":
            shown = {before.claim[1]} - named_in(view)
            drawn = [*shown, *sorted(naive.hands[seat] - named_in(view) - shown)]
        view = caught_up(view.play(seen), naive, seat, drawn)
        yield seen, naive, view


def named_in(view):
    spread = view.game.definition.spread(view.state)
    places = *spread.hands, *spread.piles, spread.table
    return {NAMES[card] for place in places for card in place.cards} - {"??"}


def sight(naive, seat):
    """All that the seat sees of a position."""
    table = len(naive.table) if hasattr(naive, "claim") else naive.table
    return naive.hands[seat], tuple(map(len, naive.hands)), naive.won, table, naive.turn, naive.is_over


def shares(cards, sizes):
    """Every way to deal hands of these sizes, with the other cards after them."""
    if not sizes:
        yield list(cards)
        return
    for dealt in combinations(cards, sizes[0]):
        for rest in shares([card for card in cards if card not in dealt], sizes[1:]):
            yield [*dealt, *rest]


def first_worlds(game, cards, truth, seat):
    """Every deal that looks the same to the seat, but for the order of the stock."""
    seen = dealt_cards(truth, seat) | truth.table | {getattr(truth, "turned", None)}
    sizes = [len(dealt_cards(truth, other)) for other in range(truth.players) if other != seat]
    kind = type("Deal", (type(truth),), {"laid_first": frozenset().union(*truth.won)})
    for unseen in map(iter, shares(sorted(set(cards) - seen), sizes)):
        world = kind(game.rules, [card if card in seen else next(unseen) for card in cards])
        if sight(world, seat) == sight(truth, seat):
            yield world


def draws(world, move, fixed=0):
    """The move's result for each choice of the cards that it draws."""
    after = world.play(move)
    if len(after.drawn) == fixed:
        yield after
        return
    top, rest = world.stock[:fixed], world.stock[fixed:]
    for card in rest[:-1] or rest if hasattr(world, "turned") else rest:
        other = copy(world)
        other.stock = (*top, card, *(its for its in rest if its != card))
        yield from draws(other, move, fixed + 1)


def next_worlds(worlds, seen, before, truth, seat):
    kept = {}
    for world in worlds:
        if seen == "challenge" and world.claim != before.claim:
            continue
        for move in world.moves():
            for after in draws(world, move) if world.as_seen(move, seat) == seen else ():
                if sight(after, seat) == sight(truth, seat):
                    kept[after.key()] = after
    return list(kept.values())


def sampled_hands(view, count):
    rules = view.game.definition
    columns = [PLACES + PLACE_WORDS * (2 + 2 * seat) + NAMED for seat in range(len(rules.sides))]
    found = Counter(map(tuple, rules.completions(view.state, np.arange(count))[:, columns].tolist()))
    return {tuple(map(names_of, hands)): times for hands, times in found.items()}


def names_of(cards):
    return frozenset(NAMES[card] for card in cards_in(cards))


def histories(name, options, count, most_moves):
    """At each move of some games: the seat's view, the hands that agree with all that it has seen, and a sample."""
    game, luck = coupsur.game(name, **options), random.Random(2)
    for _ in range(count):
        cards, seat = shuffled(name, game.rules, luck), luck.randrange(len(game.sides))
        worlds = before = None
        for seen, truth, view in followed(game, cards, seat, luck, most_moves):
            if truth.is_over:
                break
            if seen is None:
                worlds = list(first_worlds(game, cards, truth, seat))
            else:
                worlds = next_worlds(worlds, seen, before, truth, seat)
            before = truth
            if name != "domino" or truth.table:  # before that, only the naive rules tell who opens
                possible = {world.hands for world in worlds}
                yield view, possible, sampled_hands(view, SAMPLES_A_DEAL * len(possible) + 100)


def is_even(sample):
    return len(sample) == 1 or chisquare(list(sample.values())).pvalue > 1e-5


@pytest.mark.parametrize("name", HIDDEN)
def test_a_true_history_is_never_refused(name):
    luck = random.Random(1)
    crowded = {} if name in ("atout", "place-nette") else {"players": 4}
    strict = {"ask": "held"} if name in ASKING else {}
    strict |= {"must-take": "yes"} if name in ("khol", "as-qui-prend-tout") else {}
    for options in {}, {"ranks": 4}, {"ranks": 5} | strict | crowded:
        game = coupsur.game(name, **options)
        seat = luck.randrange(len(game.sides))
        for _, truth, view in followed(game, shuffled(name, game.rules, luck), seat, luck):
            if not truth.is_over:
                assert names_of(game.definition.spread(view.state).hands[seat].named) == truth.hands[seat]
                assert view.to_move == ("chance" if truth.is_chance else SEATS[truth.turn]), view
            elif name != "devoile-la-couleur":  # in which no move shows another seat's winning hand
                assert view.is_over
                assert view.winner == (None if truth.winner() is None else SEATS[truth.winner()])


def test_the_last_family_is_laid_down_by_a_hand_that_is_not_named():
    game = coupsur.game("sept-familles", ranks=2)
    view = game.position("hand1: - hand2: ?? ?? ?? hand3: ?? won1: AS AC AH AD you: first turn: second")
    assert view.play("third:2H", "yes").moves == ["2S+2C+2H+2D"]


def test_any_last_card_of_an_unnamed_hand_leads_to_the_next_deal():
    game = coupsur.game("tout-le-monde-passe", ranks=2, hands=2)
    view = game.position("hand1: 2S hand2: ?? hand3: ?? table: AC AH AD 2C opening: A turn: second")
    assert view.play("2H") == view.play("2D")


@pytest.mark.parametrize(("name", "options"), TINY, ids=str)
def test_the_sampled_deals_are_just_those_that_agree_with_the_history(name, options):
    compared = 0
    for view, possible, sample in histories(name, options, 3, 16):
        assert set(sample) == possible, view
        is_drawn_after_a_refusal = "|" in re.sub(r"(?:asked|short): .*?(?=\w+:)", "", str(view))
        assert is_drawn_after_a_refusal or is_even(sample), view
        compared += len(possible) > 1
    assert compared


def test_a_pair_that_a_draw_makes_leaves_the_older_cards_as_they_were_known():
    view = coupsur.game("pioche", ranks=5).position(
        "hand1: AS 2S 5D hand2: ?? ?? won1: 3C 3D 5S 5C won2: AC AD 2C 2D 4C 4D lacks2: 2 4 turn: second"
    )
    sample = sampled_hands(view.play("first:3", "no", "3S+3H"), 200)
    assert {hands[1] for hands in sample} == {frozenset({"AH"}), frozenset({"5H"})}


def test_the_few_cards_that_a_hand_can_hold_are_equally_likely():
    view = coupsur.game("moucheron").position("hand1: ?? hand2: AH 2C 3H won1: 4H 4D holds1: A turn: second")
    sample = sampled_hands(view, 3000)
    assert len(sample) == 3
    assert is_even(sample)


@pytest.mark.parametrize("ask", ["any", "held"])
def test_a_giver_cannot_have_held_the_whole_family(ask):
    for view, possible, sample in histories("sept-familles", {"ranks": 3, "ask": ask}, 3, 16):
        assert set(sample) == possible, view
        assert ask == "held" or is_even(sample), view


@pytest.mark.parametrize("name", ["menteur", "devoile-la-couleur"])
def test_no_possible_deal_is_lost_once_unseen_cards_are_mixed(name):
    found = list(histories(name, {"ranks": 2}, 5, 8))
    assert set(found[0][2]) == found[0][1]
    for view, possible, sample in found:
        assert set(sample) >= possible, view


DOMINO = "domino", {"ranks": 3}, "AS 2H 3C ??*9"
FAMILIES = "sept-familles", {"ranks": 2}, "hand1: AS AC 2S hand2: ?? ?? ?? hand3: ?? ??"
PIOCHE = "pioche", {}, "hand1: AS 3H 7D 9C KS 2D 4D hand2: ??*7"
PAQUET = "prends-le-paquet", {}, "hand1: 7H 2S 9D table: 3S 4D TC AH"
ATOUT = "atout", {}, "hand1: AS 3H 7D trump: 5C"


@pytest.mark.parametrize(
    ("start", "moves", "cause"),
    [
        (ATOUT, "AS AS", "AS has been seen already"),
        (ATOUT, "AS 3H", "3H is in the hand of first"),
        (ATOUT, "AS 5C", "5C has been seen already"),
        (ATOUT, "AS 2S 2S", "2S has been seen already"),
        (ATOUT, "AS 9S", "9S is not in this game's pack"),
        (DOMINO, "2H pass 2S AH AS 2C", "the earlier moves show that second cannot hold 2C"),
        (DOMINO, "2H pass pass", "third must hold a card that can be played"),
        (DOMINO, "2H 2S 2C 2D pass", "whoever can play must"),
        (FAMILIES, "second:AH no third:AH no", "third must hold AH"),
        (FAMILIES, "second:AS yes", "AS is in the hand of first"),
        (FAMILIES, "second:AH no first:2C no second:AH yes", "second cannot hold AH"),
        (FAMILIES, "second:AH no first:AS no", "first must hold AS"),
        (PIOCHE, "second:5 5S second:5 5H", "second cannot hold 5H"),
        (PIOCHE, "second:5 no 5S first:A no", "first must hold a card of rank A"),
        (PIOCHE, "second:5 no AS", "AS is in the hand of first"),
        (PAQUET, "7H 5S 2S 3Hx3S", "the earlier moves show that second cannot hold 3H"),
        (
            ("menteur", {"ranks": 2}, "AS 2S ??*6"),
            "AS pass pass ?? challenge 2S",
            "2S is in the hand of first",
        ),
    ],
)
def test_an_impossible_history_is_refused_at_the_move_that_makes_it_so(start, moves, cause):
    (name, options, text), (*earlier, last) = start, moves.split()
    view = coupsur.game(name, **options).position(text).play(*earlier)
    with pytest.raises(IllegalMove, match=f"illegal move '{re.escape(last)}': .*{cause}"):
        view.play(last)
