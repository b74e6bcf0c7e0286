"""A user's game played on a seeded random graph. `variant` gives it the traits to test."""

import random
from pathlib import Path

import numpy as np

import coupsur

NODES, MOST_MOVES = 30, 3
ACTOR, COUNT, TARGETS, POINTS, SIZE = 0, 1, 2, 5, 8  # a node's row of `data`
TRAITS = coupsur.Traits(extra_turns=True)
SEATS, CYCLES = 2, False
POINTS_DECIDE = TRAITS.points and SEATS > 1


def make_graph(seed, seats, has_chance, cycles):
    """For each node: who acts, where the moves lead, and each seat's points if there is no move."""
    luck, nodes = random.Random(seed), []
    for node in range(NODES):
        ahead = range(0 if cycles else node + 1, NODES)
        is_end = node > NODES - 4 or (node > 3 and luck.random() < 0.2)
        targets = [] if is_end else luck.choices(ahead, k=luck.randint(1, MOST_MOVES))
        actor = coupsur.CHANCE if has_chance and targets and luck.random() < 0.4 else luck.randrange(seats)
        nodes.append((actor, targets, [luck.randint(-9, 30) for _ in range(seats)]))
    return nodes


class Wander(coupsur.Rules):
    options = (coupsur.Option("seed", "0", "Which graph.", read=str),)
    traits, can_cycle, width, max_moves = TRAITS, CYCLES, 2, MOST_MOVES
    sides = ("north", "east", "south")[:SEATS]

    def setup(self):
        self.graph = make_graph(int(self.settings["seed"]), SEATS, TRAITS.chance, CYCLES)
        rows = np.zeros((NODES, SIZE), np.int64)
        for row, (actor, targets, points) in zip(rows, self.graph, strict=True):
            row[: TARGETS + len(targets)], row[POINTS : POINTS + SEATS] = (
                (actor, len(targets), *targets),
                points,
            )
        self.data, self.start = rows.ravel(), self.read("0")

    @staticmethod
    def moves(data, position, out):
        row = data[len(data) - (NODES - position[1]) * SIZE :]  # it relies on the length of `data`
        for move in range(row[COUNT]):
            out[move, 0], out[move, 1] = data[row[TARGETS + move] * SIZE + ACTOR], row[TARGETS + move]
        return row[COUNT]

    @staticmethod
    def outcome(data, position):
        """Where the points do not decide, those of the first seat give the result for the side to move."""
        row = data[position[1] * SIZE :]
        return coupsur.ONGOING if row[COUNT] else coupsur.OVER if POINTS_DECIDE else row[POINTS] % 3 - 1

    @staticmethod
    def points(data, position, side):
        return data[position[1] * SIZE + POINTS + side]

    @staticmethod
    def winners(data, position):
        return 1 << (position[0] + 1) % SEATS

    def read(self, text):
        return self.graph[int(text)][0], int(text)

    def write(self, state):
        return str(state[1])

    def name_move(self, state, child):
        return f"to{child[1]}"


def variant(folder, traits, seats=2, cycles=False):
    """Write this file again with other constants, and return its path."""
    text = Path(__file__).read_text().replace("Traits(extra_turns=True)", f"Traits({traits})", 1)
    (path := folder / "wander.py").write_text(text.replace("= 2, False", f"= {seats}, {cycles}", 1))
    return path
