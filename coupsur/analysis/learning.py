"""A strategy to learn: a rule in a few steps, and the diagrams that the rule does not cover."""

import os
from dataclasses import dataclass, field, fields
from html import escape
from pathlib import Path
from typing import Any, Unpack

from coupsur.formats.output import replacing
from coupsur.games.contract.errors import InputError
from coupsur.games.contract.rules import Rules
from coupsur.games.equipment.islands import drawn
from coupsur.games.families.takeaway import TakeAway
from coupsur.languages.language import Language, language
from coupsur.model.game import Position, side_named
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, root_of
from coupsur.render.lesson import lesson_page
from coupsur.render.lesson_words import Wording
from coupsur.solvers.contract import Basis
from coupsur.solvers.learning.finder import find_rule
from coupsur.solvers.learning.steps import Diagrams


@dataclass(frozen=True)
class Lesson:
    """What `coupsur.learn` finds. It shows itself as a sheet in Jupyter."""

    position: Position
    """Where play begins."""
    side: str
    """The side that the strategy is for."""
    value: str
    """`win` or `draw`: the result that the strategy guarantees to that side."""
    title: str
    """The heading of the sheet."""
    claim: str
    """The side and the value, in sentences."""
    terms: list[str] = field(repr=False)
    """The sentences that define the terms used in the steps."""
    steps: list[dict[str, Any]] = field(repr=False)
    """Each has a name, `step`, and a `text`. The player uses the first that allows a move."""
    diagram_list: list[dict[str, Any]] = field(repr=False)
    """Each has a `number`, a `drawing`, and either a `position` or the `shapes` to leave."""
    verified: bool
    """Whether it was replayed from this position against every defence. If not, `replayed` says why."""
    replayed: str
    """What was replayed, in sentences."""
    basis: Basis
    """Always `proof`: either the replay proves it, or the argument given in `replayed` does."""
    lang: str
    """The language of the texts."""
    seconds: float
    """The time taken, without imports and compilation."""

    @property
    def rule(self) -> str:
        """The whole rule in words, with a line for each term and each step."""
        texts = [step["text"] for step in self.steps]
        numbered = [f"{number}. {text}" for number, text in enumerate(texts, start=1)]
        return "\n".join([*self.terms, *(numbered if len(texts) > 1 else texts)])

    @property
    def diagrams(self) -> int:
        """How many diagrams the rule needs."""
        return len(self.diagram_list)

    def to_dict(self) -> dict[str, Any]:
        """The object that `coupsur strategy --learn --json` prints."""
        game = self.position.game
        about = {"game": game.name, "rules": game.rules, "from": str(self.position)}
        own = {its.name: getattr(self, its.name) for its in fields(self) if its.name != "position"}
        return about | {"rule": self.rule, "diagrams": self.diagrams} | own

    def html(self) -> str:
        """The sheet, as one page that needs no other file."""
        return lesson_page(self.position.game.definition, self.to_dict())

    def _repr_html_(self) -> str:
        """The sheet in an iframe, so that its style does not affect the notebook."""
        return f'<iframe srcdoc="{escape(self.html())}" width="100%" height="600" style="border: 0"></iframe>'


def learn(
    game_or_position: "GameLike | Position",
    side: str | None = None,
    position: str | Position | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    lang: str = "en",
    **limits: Unpack[Limits],
) -> Lesson:
    """Find a short rule with which `side` wins, or holds a draw, and replay it against every defence.

    `side` is by default the winner, or in a draw the side to move. A side that loses is refused. `out` names an
    `.html` file for the sheet, and `lang` is `en` or `fr`.
    """
    root = root_of(game_or_position, position)
    if out is None:
        return _lesson(root, side, lang, limits)
    if Path(out).suffix.lower() != ".html":
        raise InputError(f"a strategy to learn is written as a page, so the name of {out} must end in .html")
    with replacing(out) as draft:
        lesson = _lesson(root, side, lang, limits)
        draft.write_text(lesson.html(), encoding="utf-8")
    return lesson


def _lesson(root: Position, side: str | None, lang: str, limits: Limits) -> Lesson:
    rules, words, run = root.game.definition, language(lang), start_run(limits)
    turn = rules.sides.index(root.to_move) if root.to_move in rules.sides else 0
    found = find_rule(rules, root.state, turn, None if side is None else side_named(root.game, side), run)
    wording = Wording(rules, root.state, found, words)
    keys = [key for step in found.steps if isinstance(step, Diagrams) for key in step.keys]
    return Lesson(
        position=root,
        side=rules.sides[found.side],
        value="win" if found.must_win or rules.endless_winner == found.side else "draw",
        title=wording.title(),
        claim=wording.claim(moves_first=found.side == turn),
        terms=wording.terms(),
        steps=list(map(wording.step, found.steps)),
        diagram_list=[
            {"number": number} | _diagram(rules, key, words) for number, key in enumerate(keys, start=1)
        ],
        verified=found.replayed_from == root.state,
        replayed=wording.replayed(),
        basis="proof",
        lang=words.code,
        seconds=round(run.elapsed(), 6),
    )


def _diagram(rules: Rules, key: Any, words: Language) -> dict[str, Any]:
    if isinstance(rules, TakeAway):
        return {"shapes": ["/".join(drawn([shape])) for shape in key], "drawing": drawn(key)}
    return {"position": rules.write(key), "drawing": words.message(rules, rules.show(key)).splitlines()}
