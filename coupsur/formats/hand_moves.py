"""Parse the moves of a card game with hands. A move may start with a word (`second:7H`), or be `??`."""

import re
from collections.abc import Collection
from contextlib import suppress

from coupsur.formats.move_files import NO_MOVE, cards_joined, opens_moves, unnumbered
from coupsur.games.catalogue import find
from coupsur.games.contract.errors import UnknownGame
from coupsur.games.contract.sides import side_called
from coupsur.games.equipment.cards import CARD
from coupsur.games.families.hands.asking import Asking
from coupsur.games.families.hands.rules import HandRules
from coupsur.games.families.hands.spelling import SEATS, said

_RANK = "(?:10|[1-9ATJQKVDR])"
_WORDS = ("yes", "no", "pass", "none", "challenge")
_BULLETS = ("-", "–", "—", "•")
_BEFORE_A_RANK = re.compile(
    rf"(?<!\w)(\w+)(?: joueur)?([ \xa0]*:[ \xa0]*| +)(?={_RANK}[SCHD]?\b)", re.IGNORECASE
)
_HEADING = re.compile(
    "(?:game|deal|seed|hand|round|players|partie|donne|manche|joueurs):[0-9]+", re.IGNORECASE
)
# These two patterns also match a misspelt move.
_SHORT = re.compile(rf"{_RANK}\w?", re.IGNORECASE)
_JOINED = re.compile(
    rf"{_RANK}\S(?:[x×*+>→–-]+{_RANK}\S?)+|{_RANK}[SCHD♠-♧][x×+].*|[^\W\d_]+:{_RANK}\S?", re.IGNORECASE
)


class HandMoves:
    def __init__(self, rules: HandRules, opening: Collection[str]) -> None:
        """`opening` has the names of the moves with which the game may begin."""
        self._rules, self._opening = rules, opening
        self._has_ranks = isinstance(rules, Asking)

    def split(self, text: str) -> list[str]:
        """Like `split_moves`, but `??` is a move, as is a bare number in games that ask for ranks."""
        text = _BEFORE_A_RANK.sub(_with_colon, cards_joined(unnumbered(text)))
        words = (word.strip("\"'").removesuffix(".0") for word in re.split(r"[\s,;|]+", text))
        bare = (word.rstrip("!.") if word.startswith("?") else word.rstrip("!?.") for word in words)
        return [
            word
            for word in bare
            if word not in ("", *_BULLETS)
            and (not NO_MOVE.fullmatch(word) or (self._has_ranks and word.isdigit()))
        ]

    def is_title(self, line: str, words: list[str]) -> bool:
        """Whether a line is a title.

        A few of a title's words may look like moves, as in `As qui prend tout`.
        """
        if not words or opens_moves(line):
            return False
        are_plain = list(map(self._is_plainly_a_move, words))
        if are_plain[0] or 2 * sum(are_plain) >= len(words):
            return False
        if not self._may_be_a_move(words[0]) or self._is_the_games_title(words):
            return True
        return 2 * sum(map(self._may_be_a_move, words)) < len(words)

    def doubt(self, moves: Collection[str]) -> str:
        """A hint to add to the error when one of these moves is refused."""
        has_numbers = self._has_ranks and any(map(str.isdigit, moves))
        return "A bare number is a rank here, so write the number of a move as 1. or 1)" * has_numbers

    def _is_plainly_a_move(self, word: str) -> bool:
        if CARD.fullmatch(word):
            return not (word.isalpha() and word.lower() in ("as", "ah", "ad"))
        if _HEADING.fullmatch(word):
            return False
        seat, cards, _ = said(SEATS, word)
        return seat is not None or bool(cards) or bool(_JOINED.fullmatch(word))

    def _may_be_a_move(self, word: str) -> bool:
        if word.lower() == self._rules.name and not word.islower():  # `Menteur` is a title and a move
            return said(SEATS, word).word in self._opening
        is_seat = word.endswith(":") and side_called(SEATS, word[:-1]) is not None
        is_word = is_seat or said(SEATS, word).word in _WORDS
        return is_word or bool(_SHORT.fullmatch(word)) or self._is_plainly_a_move(word)

    def _is_the_games_title(self, words: list[str]) -> bool:
        with suppress(UnknownGame):
            return len(words) > 1 and find(" ".join(words)).name == self._rules.name
        return False


def _with_colon(found: re.Match[str]) -> str:
    """Join a seat, or any word with a colon, to the rank after it, so that `second 7H` is one move."""
    return f"{found[1]}:" if ":" in found[2] or side_called(SEATS, found[1]) is not None else found[0]
