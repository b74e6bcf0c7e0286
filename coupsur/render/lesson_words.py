"""A rule to learn, in words. Each sentence says exactly what its step in `solvers/learning/` allows."""

from typing import Any

from coupsur.games.contract.rules import Rules, State
from coupsur.games.families.takeaway import TakeAway
from coupsur.languages.language import Language
from coupsur.solvers.general.calls import IDENTITY
from coupsur.solvers.learning.finder import Finding
from coupsur.solvers.learning.listing import LEARNABLE
from coupsur.solvers.learning.steps import Copycat, Diagrams, MirrorRule, NimSumRule, PairingRule, Step


class Wording:
    def __init__(self, rules: Rules, root: State, found: Finding, words: Language) -> None:
        self._rules, self._root, self._found, self._words = rules, root, found, words
        self._names = {step.name for step in found.steps}

    def title(self) -> str:
        return self._words.say("{game}: a strategy to learn", game=self._words.title(self._rules))

    def claim(self, moves_first: bool) -> str:
        """The sentences that say which side the strategy is for, and what result it guarantees."""
        words, rules, found = self._words, self._rules, self._found
        sentences = [
            words.say("Your side: {side}.", side=words.side(rules, rules.sides[found.side])),
            words.say("You move first.") if moves_first else words.say("Your opponent moves first."),
        ]
        if not rules.source_digest and (last := rules.settings.get("last")):
            endings = words.say("Whoever moves last wins."), words.say("Whoever moves last loses.")
            sentences.append(endings[last == "loses"])
        if found.must_win:
            sentences.append(words.say("This rule wins against every defence."))
        elif rules.endless_winner == found.side:
            sentences.append(words.say("With this rule you never lose, and endless play is a win for you."))
        else:
            sentences.append(words.say("Best play is a draw, and with this rule you never lose."))
        if any(isinstance(step, Diagrams) and len(step.keys) > LEARNABLE for step in found.steps):
            sentences.append(words.say("The shortest list that was found is too long to learn by heart."))
        return " ".join(sentences)

    def terms(self) -> list[str]:
        """The definitions that a reader needs before the steps."""
        words, step, terms = self._words, self._found.steps[0], []
        if isinstance(step, NimSumRule):
            terms.append(
                words.say(
                    "The size of a row is the remainder when its counters are divided by {divisor}.",
                    divisor=words.number(step.most + 1),
                )
                if "most" in self._rules.settings
                else words.say("The size of a row is the number of its counters.")
            )
            terms.append(
                words.say(
                    "Split each size into different powers of two, as 7 = 4 + 2 + 1. "
                    "The nim-sum is 0 when each power occurs an even number of times."
                )
            )
            terms.append(
                words.say(
                    "To bring it to 0, find the greatest power that occurs an odd number of times, and shrink a row "
                    "that holds it until all the powers pair off."
                )
            )
        if isinstance(self._rules, TakeAway) and self._names & {"lone", "twins", "balanced", "diagrams"}:
            terms.append(
                words.say(
                    "A shape is a group of counters that hold together along rows and columns. "
                    "It is the same shape wherever it lies, and however it is turned or reflected."
                )
                if self._rules.most > 1
                else words.say(
                    "A move takes one counter, so count every counter as a lone one, and as a shape."
                )
            )
        if "balanced" in self._names:
            terms.append(
                words.say(
                    "A shape is balanced if it looks the same after a half-turn, and its centre is neither on a "
                    "counter nor halfway between two counters that are side by side."
                )
            )
        if len(self._found.steps) > 1:
            terms.append(
                words.say(
                    "On your turn, use the first step that you can. If it allows several moves, play any."
                )
            )
        return terms

    def step(self, step: Step | Copycat) -> dict[str, Any]:
        """A step's name and sentence, with the data that a program would need to follow it."""
        words, facts = self._words, dict[str, Any]()
        if isinstance(step, MirrorRule):
            text, facts = self._mirror(step), {"symmetries": list(step.symmetries)}
            facts |= {"pieces": list(step.swaps)} if step.swaps else {}
        elif isinstance(step, Copycat):
            text = words.say("Answer each move with its image {how}.", how=self._way((step.symmetry,)))
            if step.opening:
                text = f"{words.say('Begin with {move}.', move=step.opening)} {text}"
            facts = {"symmetries": [step.symmetry], "opening": step.opening}
        elif isinstance(step, PairingRule):
            text = words.say(
                "The cells go in pairs: {pairs}. Move so that wherever {theirs} stands on one cell of a pair, "
                "{own} stands on the other.",
                pairs=", ".join(map("-".join, step.pairs)),
                theirs=step.theirs,
                own=step.own,
            )
            facts = {"pairs": list(map(list, step.pairs)), "own": step.own, "theirs": step.theirs}
        elif isinstance(step, Diagrams):
            text, facts = self._diagrams(step), {"ranked": step.are_ranked}
        else:
            text = self._plain(step.name)
        return {"step": step.name, "text": text, **facts}

    def _plain(self, name: str) -> str:
        words = self._words
        text = {
            "win": words.say("Win at once."),
            "guard": words.say(
                "Play a move that does not lose, and after which your opponent cannot win at once."
            ),
            "nim-sum": words.say("Always leave a nim-sum of 0."),
            "lone": words.say("Leave an odd number of lone counters, and nothing else."),
            "twins": words.say("Leave only pairs of equal shapes."),
            "balanced": words.say("Leave only balanced shapes and pairs of equal shapes."),
        }[name]
        if name == "nim-sum" and self._rules.settings["last"] == "loses":
            return words.say(
                "Leave a nim-sum of 0, as long as you also leave a row of size 2 or more. The ending: when your "
                "move leaves no such row, leave an odd number of rows of size 1 instead."
            )
        if name in ("twins", "balanced") and self._rules.settings["last"] == "loses":
            return f"{text} {words.say('At least one shape must have two counters or more.')}"
        return text

    def _way(self, symmetries: tuple[str, ...]) -> str:
        words = self._words
        return {
            ("half-turn",): words.say("after a half-turn"),
            ("left-right",): words.say("when it is reflected from left to right"),
            ("top-bottom",): words.say("when it is reflected from top to bottom"),
            ("diagonal",): words.say("when it is reflected in the diagonal that rises to the right"),
            ("anti-diagonal",): words.say("when it is reflected in the diagonal that falls to the right"),
            ("left-right", "top-bottom"): words.say(
                "when it is reflected from left to right, or from top to bottom"
            ),
            ("diagonal", "anti-diagonal"): words.say("when it is reflected in one diagonal or the other"),
        }[symmetries]

    def _mirror(self, step: MirrorRule) -> str:
        words, how = self._words, self._way(step.symmetries)
        if step.swaps:
            return words.say("Leave a board on which the two sides' pieces change places {how}.", how=how)
        return words.say("Leave a board on which the same cells are empty {how}.", how=how)

    def _diagrams(self, step: Diagrams) -> str:
        words, rules, group = self._words, self._rules, self._found.group
        if isinstance(rules, TakeAway):
            if rules.last_wins:
                return words.say(
                    "Leave the shapes of a diagram, with or without pairs of equal shapes besides."
                )
            return words.say("Leave the shapes of a diagram, with or without pairs of lone counters besides.")
        sentences = [words.say("Leave the position of a diagram.")]
        if step.are_ranked:
            sentences.append(words.say("If you have a choice, take the one with the lowest number."))
        if group != IDENTITY:
            is_whole = group.bit_count() == len(rules.board.symmetries)  # type: ignore[attr-defined]
            sentences.append(
                words.say("A diagram also stands for its turns and reflections.")
                if is_whole
                else words.say("A diagram also stands for its reflection from left to right.")
            )
        return " ".join(sentences)

    def replayed(self) -> str:
        """The sentences that say what the replay checked, and what it did not."""
        words, rules, found = self._words, self._rules, self._found
        if found.replayed_from is None:
            return words.say(
                "This board is too large to replay, so the rule rests on an argument. No move overlaps its own "
                "image, so the image is always free to play, and your opponent is the first to be stuck."
            )
        if found.replayed_from != self._root:
            return words.say(
                "These rows are too large to replay, so here the rule rests on Bouton's theorem. "
                "It was replayed against every defence only from the rows {rows}.",
                rows=rules.write(found.replayed_from),
            )
        text = words.say(
            "Every move that the rule allows was replayed against every defence. Positions met: {count}.",
            count=words.number(found.positions),
        )
        if not found.must_win and type(rules).forbids is not Rules.forbids:
            text += " " + words.say("The replay leaves out any rule that forbids repeating a move.")
        return text
