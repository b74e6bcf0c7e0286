"""The games with hidden hands against their naive rules, on random play."""

import random

import pyspiel
import pytest

import coupsur
from coupsur.games.contract.rules import observation, words
from tests.naive.hands import GAMES, shuffled
from tests.naive.hands.matches import after_hand
from tests.naive.hands.table import RANKS, SEATS, SUITS, best_of

PLAYERS = {
    "coeurs": [4],
    "domino": [4],
    "tout-le-monde-passe": [3, 4],
    "as-qui-prend-tout": [2, 3, 4],
    "prends-le-paquet": [2, 3, 4],
    "khol": [2, 3, 4],
    "grand-bal-des-jumeaux": [2, 3, 4],
    "sept-familles": [3, 4, 5, 6],
    "pioche": [2, 3, 4, 5],
    "moucheron": [2, 3, 4, 5, 6],
    "menteur": [3, 4, 5, 6],
    "devoile-la-couleur": [4, 5, 6, 7],
    "en-cherchant-la-paix": [6, 7, 8, 9, 10],
}
OPTIONS = {
    "as-qui-prend-tout": {"must-take": "yes"},
    "khol": {"must-take": "yes"},
    "grand-bal-des-jumeaux": {"third": "yes"},
    **{name: {"ask": "held"} for name in ("sept-familles", "pioche", "moucheron")},
}
MATCHES = [
    ("atout", {"hands": 3, "ranks": 3}),
    ("place-nette", {"goal": 11, "ranks": 7}),
    ("khol", {"goal": 11, "ranks": 4}),
    ("khol", {"goal": 11, "ranks": 4, "players": 3, "must-take": "yes"}),
    ("tout-le-monde-passe", {"hands": 4, "ranks": 3}),
    ("tout-le-monde-passe", {"hands": 3, "ranks": 4, "players": 4}),
]
WITH_MEMORIES = ("menteur", "devoile-la-couleur")  # which the text of a position leaves out
DEALS, MOST_MOVES = 1, 120


def variants(name, sizes):
    for players in PLAYERS.get(name, [None]):
        for option in [{}, OPTIONS[name]] if name in OPTIONS else [{}]:
            for size in sizes:
                yield coupsur.game(name, **option, **size, **{"players": players} if players else {})


def points_of(position):
    rules = position.game.definition
    return [rules.points(rules.data, words(position.state), seat) for seat in range(len(rules.sides))]


def side_of(seat):
    return None if seat is None else SEATS[seat]


def playout(position, naive, luck, most_moves=MOST_MOVES):
    """Both positions after each random move, held to the same mover and moves."""
    for _ in range(most_moves):
        if naive.is_over:
            break
        listed, legal = position.moves, naive.moves()
        assert set(listed) <= set(legal), position
        for unlisted in set(legal) - set(listed):  # of the moves that lead to one position, one is listed
            assert position.play(unlisted) in map(position.play, listed), position
        assert position.to_move == ("chance" if naive.is_chance else SEATS[naive.turn]), position
        move = luck.choice(legal)
        position, naive = position.play(move), naive.play(move)
        yield position, naive


def played(game, luck, most_moves=MOST_MOVES):
    cards = shuffled(game.name, game.rules, luck)
    start = game.position(" ".join(cards)), GAMES[game.name](game.rules, cards)
    return [start, *playout(*start, luck, most_moves)]


def check_reads_back(position):
    game = position.game
    written = {str(position): position.state}
    hides_its_winner = game.name == "devoile-la-couleur" and position.is_over
    for seat, side in enumerate(game.sides if game.definition.traits.hidden and not hides_its_winner else ()):
        written[position.seen_by(side)] = observation(game.definition, position.state, seat)
    for text, state in written.items():
        again = game.position(text)
        assert str(again) == text
        assert again.state == state or game.name in WITH_MEMORIES, text


@pytest.mark.parametrize("name", GAMES)
def test_the_moves_and_the_result_equal_the_naive_ones(name):
    luck, ended = random.Random(1), 0
    small = 2 if name == "sept-familles" else 3  # with which random play comes to an end
    for game in variants(name, [{}, {"ranks": small}, {"ranks": 5}]):
        for _ in range(DEALS):
            is_long = game.definition.can_cycle and int(game.rules["ranks"]) > small
            position, naive = played(game, luck, 30 if is_long else MOST_MOVES)[-1]
            assert position.is_over == naive.is_over, position
            if naive.is_over:
                ended += 1
                assert position.winner == side_of(naive.winner()), position
                assert points_of(position) == naive.points() or not game.definition.traits.points, position
    assert ended


@pytest.mark.parametrize("name", GAMES)
def test_a_position_and_its_views_are_read_back(name):
    luck = random.Random(2)
    for game in variants(name, [{}, {"ranks": 4}]):
        for _ in range(DEALS):
            line = played(game, luck, 16 if game.definition.can_cycle else 40)
            for position, _ in [line[0], *luck.choices(line, k=2), line[-1]]:
                check_reads_back(position)


@pytest.mark.parametrize(("name", "options"), MATCHES, ids=str)
def test_a_match_is_scored_as_the_naive_rules_score_it(name, options):
    game, luck = coupsur.game(name, **options), random.Random(3)
    position, score, hands, is_over = game.start, [0] * len(game.sides), 0, False
    while not is_over:
        assert not position.is_over
        cards = shuffled(name, game.rules, luck)
        naive = GAMES[name](game.rules, cards, leader=hands % len(game.sides))
        position = with_hand_dealt(position, naive)
        line = list(playout(position, naive, luck))
        position, naive = line[-1]
        check_reads_back(luck.choice(line)[0])
        check_reads_back(position)
        hands += 1
        score, is_over = after_hand(name, game.rules, score, hands, naive)
    assert hands > 1
    assert (position.is_over, position.winner) == (True, side_of(best_of(score)))
    assert points_of(position) == score


def with_hand_dealt(position, naive):
    """The product's own next deal, written again with the naive game's cards in place of its ??."""
    lines = dict(line.split(": ") for line in position.show().splitlines())
    for seat, hand in enumerate(naive.hands):
        lines[f"hand{seat + 1}"] = " ".join(hand)
    stock = list(naive.stock)
    if "trump" in lines:
        lines["trump"] = stock.pop()
    if "table" in lines:
        lines["table"] = " ".join(naive.table)
    if "stock" in lines:
        lines["stock"] = " ".join(stock)
    return position.game.position(" ".join(f"{label}: {text}" for label, text in lines.items()))


def test_four_of_a_kind_is_swapped_away_as_the_naive_rules_swap_it():
    game, luck = coupsur.game("en-cherchant-la-paix"), random.Random(4)
    aces = ["AS", "AC", "AH", "AD"]
    for seat in 0, 3, 5:
        cards = [card for card in shuffled(game.name, game.rules, luck) if card not in aces]
        cards[5 * seat : 5 * seat] = aces
        start = game.position(" ".join(cards))
        assert start.to_move == "chance"
        *_, (position, naive) = playout(start, GAMES[game.name](game.rules, cards), luck)
        assert points_of(position) == naive.points()


def test_the_two_starts_the_spades_when_they_have_no_ace():
    position = (
        coupsur.game("tout-le-monde-passe", ranks=3).position("AH 3S 3H 3C 2S 3D 2D 2C AC AD 2H").play("AH")
    )
    assert position.moves == ["2S"]
    later = position.play("2S")
    assert later.game.position(str(later)) == later


def test_each_capture_of_the_last_card_is_accepted_though_all_end_alike():
    game = coupsur.game("khol", ranks=3)
    last = game.position("hand1: - hand2: 3D table: AD 2C 3C won1: AS AC AH 2S 2H 2D 3S 3H turn: second")
    assert last.play("3DxAD+2C") == last.play("3Dx3C") == last.play("3D")


def test_a_robbed_player_may_end_with_the_one_card_that_is_left_on_the_table():
    end = coupsur.game("prends-le-paquet", ranks=2).position(
        "hand1: - hand2: AD table: 2D last: first won1: AS AC won2: 2S 2C 2H AH turn: second"
    )
    end = end.play("first:AD")
    assert points_of(end) == [1, 7]
    check_reads_back(end)


def go_fish(hands, ranks):
    """OpenSpiel's game with these hands. Its cards have no suit."""
    parameters = {"players": len(hands), "ranks": ranks, "suits": 4, "initial_cards": len(hands[0])}
    state = pyspiel.load_game("go_fish", parameters).new_initial_state()
    for hand in hands:
        for card in hand:
            state.apply_action(RANKS.index(card[0]))
    return state


@pytest.mark.parametrize(
    ("name", "players", "ranks"), [("pioche", 2, 13), ("pioche", 3, 13), ("sept-familles", 3, 9)]
)
def test_the_opening_requests_for_held_ranks_equal_those_of_openspiel(name, players, ranks):
    game, luck = coupsur.game(name, players=players, ranks=ranks, ask="held"), random.Random(5)
    deals = (shuffled(name, game.rules, luck) for _ in range(100_000))
    cards = next(cards for cards in deals if not any(GAMES[name](game.rules, cards).won))
    theirs = go_fish(GAMES[name](game.rules, cards).hands, ranks)
    requests = [theirs.action_to_string(action) for action in theirs.legal_actions()]
    assert {move.rstrip(SUITS) for move in game.position(" ".join(cards)).moves} == {
        f"{SEATS[int(seat)]}:{RANKS[ord(letter) - ord('a')]}" for seat, letter in requests
    }


def test_openspiel_hands_over_every_card_of_a_rank_and_keeps_pairs_so_its_game_is_none_of_ours():
    state = go_fish([["AS", "2S", "3S"], ["AC", "AH", "4S"]], 5)
    state.apply_action(state.string_to_action("1a"))
    assert str(state).splitlines()[2:4] == ["a3b1c1:0", "d1:0"]
