from math import comb

import numpy as np

import coupsur


class Kalah(coupsur.Rules):
    """Sow the seeds of one of your pits onwards, one in each pit and in your own store. If the last lands in your
    store, move again. If it lands in an empty pit of yours that faces seeds, store both. When either row is empty,
    each side keeps the seeds of its own row, and the most seeds win."""

    name = "kalah"
    options = (
        coupsur.Option("pits", "3", "The pits on each side.", tuple("123456")),
        coupsur.Option("seeds", "3", "The seeds in each pit.", tuple("123456")),
    )
    traits = coupsur.Traits(extra_turns=True, points=True)
    can_cycle = False

    def setup(self):
        pits, seeds = int(self.settings["pits"]), int(self.settings["seeds"])
        self.start = (*[seeds] * pits, 0) * 2 + (0,)  # each side's pits and store, then the side to move
        self.width, self.turn_word, self.max_moves = 2 * pits + 3, 2 * pits + 2, pits
        self.data = np.array([pits])

    @staticmethod
    def moves(data, position, out):
        pits, side, count = data[0], position[-1], 0
        store, their_store = side * (pits + 1) + pits, (1 - side) * (pits + 1) + pits
        for pit in range(store - pits, store):
            if position[pit]:
                child, hole = out[count], pit
                child[:], child[pit], count = position, 0, count + 1
                for _ in range(position[pit]):
                    hole = (hole + 1 + (hole + 1 == their_store)) % (2 * pits + 2)
                    child[hole] += 1
                if store - pits <= hole < store and child[hole] == 1 and child[2 * pits - hole]:
                    child[store] += 1 + child[2 * pits - hole]
                    child[hole] = child[2 * pits - hole] = 0
                child[-1] = side if hole == store else 1 - side
        return count

    @staticmethod
    def outcome(data, position):
        both_have_seeds = position[: data[0]].any() and position[data[0] + 1 : -2].any()
        return coupsur.ONGOING if both_have_seeds else coupsur.OVER

    @staticmethod
    def points(data, position, seat):
        return position[seat * (data[0] + 1) : (seat + 1) * (data[0] + 1)].sum()

    def reach(self, state):
        return comb(sum(state[:-1]) + self.width - 2, self.width - 2)  # the ways to share out the seeds

    def name_children(self, state, children):
        row = state[state[-1] * (self.data[0] + 1) :][: self.data[0]]
        return [str(pit + 1) for pit, seeds in enumerate(row) if seeds and children]

    def write(self, state):
        return " ".join([*map(str, state[:-1]), self.sides[state[-1]]])

    def show(self, state):
        holes, pits = [f"{seeds:3}" for seeds in state[:-1]], self.data[0]
        return f"{''.join(holes[:pits:-1])}\n   {''.join(holes[: pits + 1])}"

    def read(self, text):
        *holes, side = text.lower().split() or [""]
        is_counts = all(hole.isdecimal() and len(hole) < 3 for hole in holes)
        if len(holes) != self.width - 1 or not is_counts or side not in self.sides:
            raise coupsur.UnreadablePosition(f"write a position as '{self.write(self.start)}'")
        return (*map(int, holes), self.sides.index(side))
