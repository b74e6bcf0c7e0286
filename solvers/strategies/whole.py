"""Follow one side's choices against every reply, to the end of a game in which two sides alternate."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from coupsur.games.compiling.jit import Array
from coupsur.games.contract.errors import TimeUp
from coupsur.games.contract.rules import Rules, words
from coupsur.solvers.contract import Engine
from coupsur.solvers.general.best_moves import best_of_each, moves_of
from coupsur.solvers.general.exhaustive.retrograde import all_images
from coupsur.solvers.scores import UNKNOWN, backed_up
from coupsur.solvers.strategies.contract import Brief, Choices, Chooser, Marks, Playbook
from coupsur.solvers.strategies.hashed_marks import HashedMarks

_BATCH = 1 << 16  # rows


class Outgrown(Exception):
    """The strategy has more positions than the caller allowed in memory."""


def follow(brief: Brief, choose: Chooser, own: Marks, theirs: Marks, note: Callable[[Choices], None]) -> int:
    """Follow `choose` against every reply, and return the number of rows.

    `own` is filled with the positions where the side is to move, and `note` is called with each batch of
    rows.
    """
    walk = brief.walk

    def answer(targets: Array) -> None:
        for _, replies in moves_of(walk.rules, targets[theirs.add(targets)]):
            own.add(replies)

    def work(positions: Array) -> None:
        chosen = choose(positions)
        note(rows := as_wanted(brief, chosen))
        task.advance(len(rows.scores))
        brief.room.require(int(task.done))
        answer(chosen.children)

    with walk.run.progress.task("Following the strategy, rows") as task:
        (own.add if walk.turn == brief.side else answer)(words([walk.root]))
        own.drain(work)
    return int(task.done)


def held_playbook(engine: Engine, brief: Brief, most: int | None = None) -> Playbook:
    """A strategy held in memory, which plays the first best move of each position.

    Raise Outgrown if it has more than `most` positions.
    """
    walk, held = brief.walk, list[Choices]()
    own, theirs = HashedMarks(walk.rules, walk.run, True), HashedMarks(walk.rules, walk.run, False)

    def note(rows: Choices) -> None:
        if most is not None and len(own) + len(theirs) > most:
            raise Outgrown
        held.append(rows)

    follow(brief, partial(first_best, walk.rules, engine.bulk_scores), own, theirs, note)
    return playbook_of(held)


def playbook_of(held: list[Choices]) -> Playbook:
    columns = [np.concatenate(column) for column in zip(*held, strict=True)]
    rows = len(columns[0]) if held else 0
    return Playbook(
        rows, [partial(Choices, *(its[at : at + _BATCH] for its in columns)) for at in range(0, rows, _BATCH)]
    )


def as_wanted(brief: Brief, chosen: Choices) -> Choices:
    """If the brief asks for images, follow each row with its other distinct turns and reflections."""
    if not brief.images:
        return chosen
    positions, children = (all_images(brief.walk.rules, its) for its in (chosen.positions, chosen.children))
    is_distinct = np.ones(positions.shape[:2], bool)
    for image in range(1, positions.shape[1]):
        is_distinct[:, image] = (positions[:, :image] != positions[:, image, None]).any(axis=2).all(axis=1)
    scores = np.repeat(chosen.scores, is_distinct.sum(axis=1))
    return Choices(positions[is_distinct], children[is_distinct], scores)


def first_best(rules: Rules, scores_of: Callable[[Array], Array], positions: Array) -> Choices:
    def batches() -> Iterator[Choices]:
        yield Choices(positions[:0], positions[:0], np.zeros(0, np.int32))
        for parents, children in moves_of(rules, positions):
            if len(children):
                scores = backed_up(scores_of(children), True)
                if UNKNOWN in scores:
                    raise TimeUp("the time limit came before every move was proven. Allow more time.")
                best = best_of_each(parents, scores)
                yield Choices(positions[parents[best]], children[best], scores[best])

    return Choices(*map(np.concatenate, zip(*batches(), strict=True)))
