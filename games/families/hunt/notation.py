"""Read and write the positions and moves of a hunt."""

import re
from collections.abc import Iterator

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import ImpossiblePosition, UnreadablePosition, excerpt
from coupsur.games.contract.exchange import exchange_of
from coupsur.games.contract.rules import ONGOING, State
from coupsur.games.equipment.board import cells_of, mask_of
from coupsur.games.families.grid.rules import GridRules, are_local
from coupsur.games.families.hunt.bagh_chal import BaghChalExchange, has_notations
from coupsur.games.families.hunt.chase import CAPTURED, HUNTERS, PREY, SIDE, Chase


class HuntNotation(GridRules):
    chase: Chase
    checks_counts_only = True

    def read(self, text: str) -> State:
        if (field := _bagh_chal(self)) and (foreign := field.read(text)):
            return foreign
        count = (
            re.fullmatch(r"(.*\D)[\s,;]*\b([0-9]{1,9})[\s,;]*", text, re.DOTALL) if self.chase.drops else None
        )
        if self.chase.drops and not count:
            raise UnreadablePosition(
                f"cannot read the position {excerpt(text)}: the board must be followed by the side to move and "
                f"the number captured, as in {self.write(self.start)}"
            )
        drawing, side = self.split_side(count[1] if count else text)
        state = (*self.masks(drawing), side, int(count[2]) if count else 0)
        self.check(state)
        return state

    def check(self, state: State) -> None:
        chase, hunters, prey = self.chase, state[HUNTERS].bit_count(), state[PREY].bit_count()
        may_be_absent = state[SIDE] == HUNTERS and (chase.posts or chase.ambushes)
        if hunters != chase.hunters and (hunters or not may_be_absent):
            why = f"it has {hunters} {self.pieces[HUNTERS]}, and the game has {chase.hunters}"
        elif chase.drops and state[CAPTURED] > chase.captures:
            why = f"{state[CAPTURED]} are captured, and the game ends at {chase.captures}"
        elif chase.drops and prey + state[CAPTURED] > chase.drops:
            why = f"{prey} {self.sides[PREY]} and {state[CAPTURED]} captured are more than the {chase.drops} there are"
        else:
            return
        raise ImpossiblePosition(f"impossible position: {why}")

    def legend(self, state: State) -> list[str]:
        return [f"{state[CAPTURED]} captured"] if self.chase.drops and state[CAPTURED] else []

    def suffix(self, state: State) -> str:
        return super().suffix(state) + (f" {state[CAPTURED]}" if self.chase.drops else "")

    def name_move(self, state: State, child: State) -> str:
        taken = state[PREY] & ~child[PREY]
        if state[SIDE] == PREY or not taken:
            return super().name_move(state, child)
        paths = (p for cell in cells_of(state[HUNTERS]) for p in self._paths(state, [cell], taken))
        path = next(p for p in paths if state[HUNTERS] ^ 1 << p[0] ^ 1 << p[-1] == child[HUNTERS])
        return "x".join(self.board.names[cell] for cell in path)

    def _paths(self, state: State, path: list[int], to_take: int) -> Iterator[list[int]]:
        if not to_take:
            yield path
        for over, landing in self.chase.jumps[path[-1]]:
            if to_take >> over & 1 and (
                landing == path[0] or not (state[PREY] | state[HUNTERS]) >> landing & 1
            ):
                yield from self._paths(state, [*path, landing], to_take ^ 1 << over)

    def read_move(self, state: State, text: str) -> State:
        """Read a move by following its cells, since several paths of a chain may lead to one position."""
        if (field := _bagh_chal(self)) and (found := field.read_move(state, text)):
            return found
        path = self.named_cells("".join(text.split()).lower())
        child = self._follow(state, path) if path and self.result(state) == ONGOING else None
        return child if isinstance(child, tuple) else super().read_move(state, text)

    def why_illegal(self, state: State, move: str) -> str:
        path = self.named_cells(move)
        return f"{self._follow(state, path) if path else 'a move names cells of the board'}. "

    def _follow(self, state: State, path: list[int]) -> State | str:
        """The position after a move along these cells, or why there is none."""
        chase, names, side = self.chase, self.board.names, state[SIDE]
        masks, captured = [state[PREY], state[HUNTERS]], state[CAPTURED]
        if not masks[HUNTERS]:
            return self._take_posts(state, path)
        is_drop = side == PREY and masks[PREY].bit_count() + captured < chase.drops
        if is_drop != (len(path) == 1):
            return (
                f"all the {self.sides[PREY]} are dropped before any moves"
                if is_drop
                else "a move names two cells"
            )
        if not is_drop and not masks[side] >> path[0] & 1:
            return f"{names[path[0]]} holds no {self.pieces[side]}"
        masks[side] &= ~(0 if is_drop else 1 << path[0])
        for origin, target in zip(path, path[1:] or path, strict=False):
            if (masks[PREY] | masks[HUNTERS]) >> target & 1:
                return f"{names[target]} is not empty"
            steps = (chase.prey_steps, chase.hunter_steps)[side][origin]
            if is_drop or (len(path) == 2 and steps >> target & 1):
                continue
            if side == PREY and len(path) == 2:
                if chase.ambushes and (origin, target) in chase.ambushes[cells_of(masks[HUNTERS])[0]]:
                    masks[HUNTERS] = 0
                    continue
                if chase.prey_steps[target] >> origin & 1:
                    return f"the {self.sides[PREY]} never move backwards"
            over = next((over for over, landing in chase.jumps[origin] if landing == target), None)
            if side == PREY or over is None or not masks[PREY] >> over & 1:
                kind = "step" if side == PREY else "step or capture"
                return f"no {kind} leads from {names[origin]} to {names[target]}"
            if len(path) > 2 and not chase.chains:
                return "a move captures only one"
            masks[PREY] ^= 1 << over
            captured += chase.drops > 0
        masks[side] |= 1 << path[-1]
        return (*masks, 1 - side, captured)

    def _take_posts(self, state: State, cells: list[int]) -> State | str:
        chase, hunters = self.chase, mask_of(cells)
        if not len(cells) == hunters.bit_count() == chase.hunters or hunters & (state[PREY] | ~chase.posts):
            return f"the {self.sides[HUNTERS]} first choose {chase.hunters} empty points of their zone"
        return state[PREY], hunters, PREY, 0


@exchange_of.register
def _bagh_chal(rules: HuntNotation) -> BaghChalExchange | None:
    return BaghChalExchange(rules, rules.chase) if has_notations(rules, rules.chase) else None


@are_local.register
def _has_one_path(rules: HuntNotation, positions: Array, children: Array) -> Array:
    """Which moves have only one path. It takes three jumps to return to the start, or to have a choice."""
    return np.bitwise_count(positions[:, PREY] & ~children[:, PREY]) < 3
