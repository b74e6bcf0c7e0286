"""The games of speed, words and winks, played card by card. Each function plays one game, and returns the winner."""

import math
from collections import Counter

TIE = "tie"


def the_most(amounts):
    return amounts.index(max(amounts)) if amounts.count(max(amounts)) == 1 else TIE


def reaction(figures, seat, luck):
    return luck.lognormvariate(math.log(figures["skill"][seat]), figures["spread"][seat])


def dealt(counts, luck):
    pack = luck.sample([rank for rank in "A23456789TJQK" for _ in range(4)], 52)
    return [[pack.pop() for _ in range(count)] for count in counts]


def prends_l_as(figures, luck, cards, limit=None):
    packs, pile, playing, turn, played = dealt(cards, luck), [], list(range(len(cards))), 0, 0
    while max(map(len, packs)) < 52 and played != limit:
        if not packs[turn]:
            turn = (turn + 1) % len(packs)
            continue
        waiting = [seat for seat in playing if not packs[seat]]
        pile.append(packs[turn].pop())
        turn, played = (turn + 1) % len(packs), played + 1
        if pile[-1] == "A":
            turn = min(playing, key=lambda seat: reaction(figures, seat, luck))
            playing = [seat for seat in playing if seat == turn or seat not in waiting]
            takers = [turn]
        elif culprits := [seat for seat in playing if luck.random() < figures["slip"][seat]]:
            turn = luck.choice(culprits)
            takers = sorted(set(playing) - {turn}, key=lambda seat: (seat - turn) % len(packs))
        else:
            continue
        for place, seat in enumerate(takers):
            packs[seat] += pile[place :: len(takers)]
            luck.shuffle(packs[seat])
        pile = []
    return the_most(list(map(len, packs)))


def cri_des_animaux(figures, luck, cards):
    packs, piles = dealt(cards, luck), [[] for _ in cards]
    for _ in range(cards[0]):
        for seat, pack in enumerate(packs):
            piles[seat].append(card := pack.pop())
            for other in [other for other, pile in enumerate(piles) if other != seat and pile[-1:] == [card]]:
                while not (right := [its for its in (seat, other) if luck.random() >= figures["slip"][its]]):
                    pass
                winner = min(right, key=lambda its: reaction(figures, its, luck))
                loser = seat + other - winner
                piles[winner], piles[loser] = piles[loser] + piles[winner], []
    return the_most(list(map(len, piles)))


def salut_aux_cartes(figures, luck, cards):
    packs, pile, seats = dealt(cards, luck), [], range(len(cards))
    while True:
        for mover in seats:
            pile.append(packs[mover].pop())
            if pile[-1] in "JQKA":
                takers = [seat for seat in seats if luck.random() < figures["slip"][seat]]
                takers = takers or [max(seats, key=lambda seat: reaction(figures, seat, luck))]
                luck.shuffle(pile)
                each = len(pile) // len(takers)
                for seat in takers:
                    packs[seat] += [pile.pop() for _ in range(each)]
                    luck.shuffle(packs[seat])
                pile = []
            if not packs[mover]:
                return mover


def bouchon_loser(figures, luck):
    """Every card is passed at random."""
    seats = len(figures["skill"])
    pack = luck.sample([*list(range(seats)) * 4, "joker"], 4 * seats + 1)
    hands, turn = [[pack.pop() for _ in range(4 + (seat == 0))] for seat in range(seats)], 0

    def has_four(hand):
        return max(Counter(hand).values()) + ("joker" in hand) >= 4

    while not (callers := [seat for seat, hand in enumerate(hands) if has_four(hand)]):
        card = hands[turn].pop(luck.randrange(5))
        hands[turn := (turn + 1) % seats].append(card)
    others = [seat for seat in range(seats) if seat != callers[0]]
    return max(
        others, key=lambda seat: (luck.random() < figures["slip"][seat], reaction(figures, seat, luck))
    )


def cinq_lievres(figures, luck):
    pack, totals = luck.sample(list(range(1, 11)) * 4, 40), []
    for rate, cards in zip(figures["skill"], figures["cards"], strict=True):
        totals.append(0)
        for card in [pack.pop() for _ in range(int(cards))]:
            seconds = 0
            for _ in range(card):
                seconds += luck.expovariate(rate / 60)
                totals[-1] += seconds <= (30 if card <= 5 else 60)
    return the_most(totals)


def assassin(figures, luck, guesser=None, dead=()):
    """The `guesser` is innocent, and accuses at random when three are left. None if the `dead` did not die first."""
    living, killed = list(range(len(figures["skill"]))), []
    killer = luck.choice([seat for seat in living if seat != guesser])
    while len(living) > 2:
        if len(living) == 3 and guesser in living:
            return guesser if luck.choice([seat for seat in living if seat != guesser]) == killer else killer
        killed.append(luck.choice([seat for seat in living if seat != killer]))
        living.remove(killed[-1])
        seeing = [seat for seat in living if seat != killer and luck.random() < figures["skill"][seat]]
        if len(killed) <= len(dead) and (seeing or killed[-1] not in dead):
            return None
        if seeing:
            return luck.choice(seeing)
    return killer
