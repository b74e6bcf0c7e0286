"""A reader who follows a printed lesson to the letter, on written positions, against every defence."""

from collections import Counter
from functools import cache, reduce
from graphlib import TopologicalSorter
from operator import xor

from tests.naive.grids import cells, name

MOTIONS = {
    "same": lambda r, c: (r, c),
    "half-turn": lambda r, c: (-r, -c),
    "left-right": lambda r, c: (r, -c),
    "top-bottom": lambda r, c: (-r, c),
    "diagonal": lambda r, c: (-c, -r),
    "anti-diagonal": lambda r, c: (c, r),
    "right turn": lambda r, c: (c, -r),
    "left turn": lambda r, c: (-c, r),
}


def moved(marks, motion):
    """{point: mark}, moved and then pushed into the corner."""
    points = [MOTIONS[motion](*point) for point in marks]
    top, left = min(r for r, _ in points), min(c for _, c in points)
    return {(r - top, c - left): mark for (r, c), mark in zip(points, marks.values(), strict=True)}


@cache
def shapes(position):
    """Each group of counters, in a form that is the same however the group lies."""
    loose, found = {point for point, mark in cells(position).items() if mark == "o"}, []
    while loose:
        group = [loose.pop()]
        for r, c in group:
            near = loose & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
            loose -= near
            group += near
        found.append(_form(frozenset(group)))
    return Counter(found)


@cache
def _form(group):
    return min(tuple(sorted(moved(dict.fromkeys(group), motion))) for motion in MOTIONS)


def is_balanced(shape):
    marks = dict.fromkeys(shape)
    r, c = (max(axis) / 2 for axis in zip(*shape, strict=True))
    is_off_centre = all(abs(row - r) + abs(column - c) > 0.5 for row, column in shape)
    return moved(marks, "half-turn") == marks and is_off_centre


class Reader:
    def __init__(self, naive, lesson):
        self.lesson, self.rules = lesson, lesson["rules"]
        self.moves = cache(lambda position: naive.moves(position, self.rules))
        self.result = lambda position: None if self.moves(position) else naive.result(position, self.rules)
        self._offer = cache(self._offer)
        self.used = set()  # the numbers of the diagrams that were played

    def follow(self):
        """Fail if the lesson does. Return how many positions the reader had to move in."""
        lesson = self.lesson
        waiting, lines = [(lesson["from"], "You move first" in lesson["claim"])], {}
        must_win = "wins against every defence" in lesson["claim"]
        while waiting:
            position, is_own = turn = waiting.pop()
            if turn in lines:
                continue
            if result := self.result(position):
                assert result == ("win" if is_own else "loss") or (result == "draw" and not must_win), (
                    position
                )
            after = self.allowed(position) if is_own and not result else self.moves(position).values()
            lines[turn] = [(child, not is_own) for child in after]
            waiting += lines[turn]
        if must_win:
            TopologicalSorter(lines).prepare()
        return sum(is_own for _, is_own in lines)

    def _offer(self, position, number):
        step = self.lesson["steps"][number]
        return getattr(self, step["step"].replace("-", "_"))(position, step)

    def allowed(self, position):
        for number, step in enumerate(self.lesson["steps"]):
            if offers := {c: its for c in self.moves(position).values() if (its := self._offer(c, number))}:
                if step["step"] == "diagrams":
                    offers = {
                        c: n for c, n in offers.items() if not step["ranked"] or n == min(offers.values())
                    }
                    self.used.update(offers.values())
                return list(offers)
        raise AssertionError(f"the rule gives no move in {position}")

    # Whether each step would leave a position

    def win(self, position, step):
        return self.result(position) == "loss"

    def guard(self, position, step):
        return self.result(position) != "win" and "loss" not in map(
            self.result, self.moves(position).values()
        )

    def nim_sum(self, position, step):
        sizes = [int(row) % (int(self.rules.get("most", 99)) + 1) for row in position.split()]
        if "The ending" in step["text"] and max(sizes) < 2:
            return sum(sizes) % 2 == 1
        return reduce(xor, sizes) == 0

    def lone(self, position, step):
        return set(map(len, shapes(position))) == {1} and shapes(position).total() % 2 == 1

    def twins(self, position, step, needs_no_twin=lambda shape: False):
        if "At least one" in step["text"] and all(len(shape) == 1 for shape in shapes(position)):
            return False
        return all(copies % 2 == 0 or needs_no_twin(shape) for shape, copies in shapes(position).items())

    def balanced(self, position, step):
        return self.twins(position, step, is_balanced)

    def mirror(self, position, step):
        board = cells(position.split()[0])
        if "change places" in step["text"]:
            one, other = step["pieces"]
            images = {point: {one: other, other: one}.get(mark, mark) for point, mark in board.items()}
        else:
            images = board = {point: mark == "." for point, mark in board.items()}
        return any(moved(images, motion) == board for motion in step["symmetries"])

    def pairing(self, position, step):
        board, (theirs, own) = position.split()[0], (step["theirs"], step["own"])
        marks = {name(board, point): mark for point, mark in cells(board).items()}
        pairs = [*step["pairs"], *(pair[::-1] for pair in step["pairs"])]
        return all(marks[other] == own for one, other in pairs if marks[one] == theirs)

    def diagrams(self, position, step):
        shows = self._has_shapes if "shapes" in self.lesson["diagram_list"][0] else self._is_position
        return next(
            (its["number"] for its in self.lesson["diagram_list"] if shows(its, position, step["text"])), 0
        )

    def _has_shapes(self, diagram, position, text):
        drawn, left = shapes("/".join(diagram["drawing"])), shapes(position)
        return drawn <= left and all(
            copies % 2 == 0 and (len(shape) == 1 or "pairs of equal shapes" in text)
            for shape, copies in (left - drawn).items()
        )

    def _is_position(self, diagram, position, text):
        motions = (
            MOTIONS
            if "turns and reflections" in text
            else ["same", *["left-right"] * ("left to right" in text)]
        )
        return position in _images(diagram["position"], tuple(motions))


@cache
def _images(position, motions):
    if motions == ("same",):
        return {position}
    board, *rest = position.split()
    marks = {(r, c): mark for r, rank in enumerate(board.split("/")) for c, mark in enumerate(rank)}
    images = [moved(marks, motion) for motion in motions]
    ranks = [
        ["".join(its[p] for p in sorted(its) if p[0] == r) for r in range(max(its)[0] + 1)] for its in images
    ]
    return {" ".join(["/".join(its), *rest]) for its in ranks}
