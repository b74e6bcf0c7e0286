"""Follow a strategy against every defence, depth first. The order of this walk is the order of a proof's steps.

Each unfinished position takes one step, when it is first met:

    n >= 0, at the prover's turn      play child number n
    n >= 0, at any other turn         there are n children, and each is followed
    -d                                a plain search of d plies meets the goal from here
"""

from collections.abc import Callable

from coupsur.games.contract.errors import BadProof
from coupsur.games.contract.rules import State
from coupsur.solvers.proofs.referee import MOST_PLIES, Node, Referee
from coupsur.solvers.runtime.progress import Task
from coupsur.solvers.runtime.run import Run

MOST_POSITIONS = 2_000_000  # the most steps in all the strategies of one proof

_MOST_SHOWN = 200  # the most moves shown of a line that fails
_POSITIONS_BETWEEN_CHECKS = 1 << 12  # how often the memory is checked


class Walk:
    def __init__(self, referee: Referee, root: State, run: Run) -> None:
        self.referee, self._root, self._run = referee, (root, True), run
        self._parents: dict[Node, Node | None] = {}  # the parent of every position that has taken a step
        self._line: set[Node] = set()  # the nodes on the path from the root to the current one

    def is_settled(self, node: Node) -> bool:
        """Whether a move to this position needs no further step."""
        return node in self._parents and (self.referee.goal.allows_endless_play or node not in self._line)

    def follow(self, step_at: Callable[[Node, list[Node]], object], task: Task) -> list[tuple[Node, int]]:
        """Raise BadProof, or return the positions that are left to a search, each with its depth.

        `step_at` is given a position and its children.
        """
        leaves: list[tuple[Node, int]] = []
        # Moves to follow, each from a parent to a node. A move to None marks the end of the parent's moves.
        stack: list[tuple[Node | None, Node | None]] = [(None, self._root)]
        while stack:
            parent, node = stack.pop()
            if node is None:
                self._line.discard(parent)
            elif node in self._parents:
                if not self.is_settled(node):
                    raise self.flaw(
                        "the position has come before, and endless play is not enough", parent, node
                    )
            elif children := self.referee.children(node):
                self._enter(node, parent, len(stack))
                task.done += 1
                if (step := self._valid(step_at(node, children), node, len(children))) < 0:
                    leaves.append((node, -step))
                    self._line.discard(node)
                else:
                    followed = [children[step]] if self.referee.is_provers_turn(node) else children
                    stack += [(node, child) for child in (None, *reversed(followed))]
            elif self.referee.search(node, 0, 1) < 0:
                raise self.flaw("the game is over, and its result is not the one claimed", parent, node)
        return leaves

    def _enter(self, node: Node, parent: Node | None, waiting: int) -> None:
        self._run.check_time()
        self._parents[node] = parent
        self._line.add(node)
        if len(self._parents) % _POSITIONS_BETWEEN_CHECKS == 0:
            each = 300 + 40 * len(node[0])  # bytes, as Python's objects
            self._run.require("this proof", memory=(len(self._parents) + waiting) * each)

    def _valid(self, step: object, node: Node, children: int) -> int:
        if type(step) is not int:
            raise self.flaw("its step is not a whole number", node)
        if step < -MOST_PLIES:
            raise self.flaw(f"it asks for a search of more than {MOST_PLIES} plies", node)
        if self.referee.is_provers_turn(node):
            if step >= children:
                raise self.flaw("it gives no legal move", node)
        elif 0 <= step != children:
            raise self.flaw(f"it does not answer each of the {children:,} legal moves", node)
        return step

    def flaw(self, what: str, node: Node | None, then: Node | None = None) -> BadProof:
        """The error for a flaw.

        It names the line that first led to `node`, and the move on to `then` if that is given.
        """
        line = [then[0]] if then else []
        while node is not None:
            line.append(node[0])
            node = self._parents[node]
        shown = line[_MOST_SHOWN::-1]
        moves = " ".join(map(self.referee.rules.name_move, shown, shown[1:]))
        skipped = f"{len(line) - len(shown):,} moves and then " if len(line) > len(shown) else ""
        return BadProof(f"after {skipped}{moves}, {what}" if moves else f"in its position, {what}")
