"""Split a text into games, as in PGN and PDN or at each deal of cards, and lay out a game as PGN."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from coupsur.formats.move_files import split_moves
from coupsur.games.contract.exchange import TAG
from coupsur.games.equipment.cards import CARD
from coupsur.games.equipment.drawing import SHEET_ERROR

_WIDTH = 80
_TOKEN = re.compile(
    rf"""(?=[\[{{()%#/$*012½!?Ff])(?:
        (?P<tag>{TAG.pattern})
      | (?P<setup>/\s*FEN\s*"[^"\n]*"\s*/|(?i:\[[ ]*FEN\b[^\]\n]*\]|\bFEN[ ]?[:=][^\n]*))
      | (?P<broken>\[[ ]*(?i:FEN|GameType|SetUp|Rules)\b)
      | (?P<comment>\{{[^}}]*\}}?)
      | (?P<mark>(?<=[0-9])(?:[!?]+|\([!?]+\))|\$[0-9]+)
      | (?P<aside>(?!(?i-x:{SHEET_ERROR.pattern}))\#(?![ ]*(?:1-0|0-1|1/2-1/2))[^\n]*|(?:%|//)[^\n]*
                  |\#(?=[ ]*[01])|(?<=[0-9!?])\*)
      | (?<![-\w:/.])(?P<first>1\.)(?![ ]*\.|0(?![0-9]))
      | (?P<open>\() | (?P<close>\))
      | (?<![-\w:/])(?P<result>1/2-1/2|½-½|[012]-0|0-[12]|1-1|\*)(?![-\w:/])
    )""",
    re.VERBOSE,
)
# Cards or the name of a pile follow the label of a deal, whereas `Deal: 3` is a title.
_DEAL = re.compile(
    r"""^[ \t"',;]*(?:deal|donne)[ \xa0]*(?:[0-9]+[ \xa0]*)?:"""
    rf"""(?=[\s\xa0"',;(]*(?:[a-z]\w* ?:|\?\?|(?:(?:{CARD.pattern})[\s\xa0"',;]*){{2}}))""",
    CARD.flags | re.MULTILINE,
)
_MOVES = re.compile(r"(?<!\w)(?:moves|coups)\s*:", re.IGNORECASE)

Notes = dict[int, list[str]]  # the marks, comments and variations as written, by the ply that they follow


@dataclass
class WrittenGame:
    line: int  # the line on which it begins
    tags: dict[str, str] = field(default_factory=dict)
    parts: list[str] = field(default_factory=list)
    notes: list[tuple[int, str]] = field(default_factory=list)  # each with the number of parts before it
    fault: str = ""  # why it cannot be read; the other games are not affected
    deal: tuple[int, str] | None = None  # for a card game: the line and the text of its deal

    @property
    def main_line(self) -> str:
        """Its text from `line` on, with every line break, and without tags, comments or variations."""
        return "".join(self.parts)

    def notes_by_ply(self, plies: int) -> Notes:
        """Group the notes by ply.

        Plies are counted back from the last, since a title may precede the first move.
        """
        found: Notes = {}
        end = len(self.parts)
        for at, note in reversed(self.notes):
            plies, end = plies - len(split_moves("".join(self.parts[at:end]))), at
            found.setdefault(max(plies, 0), []).append(note)
        return {ply: notes[::-1] for ply, notes in found.items()}

    def tag(self, name: str) -> str:
        return next((value for key, value in self.tags.items() if key.lower() == name.lower()), "")


def split_deals(text: str) -> Iterator[WrittenGame]:
    """The games that `play` prints as a `Deal:` line and a `Moves:` line. Without a deal, the text is one
    game.

    A deal extends to its `Moves:` label, or is one line if it has none. Text above the first deal may hold
    moves, so it is skipped only if that deal has a `Moves:` label.
    """
    deals = list(_DEAL.finditer(text))
    if not deals:
        yield WrittenGame(1, parts=[text])
    line, counted = 1, 0
    for deal, following in zip(deals, [*deals[1:], None], strict=False):
        own = text[deal.end() : following.start() if following else None]
        line, counted = line + text.count("\n", counted, deal.start()), deal.start()
        if label := _MOVES.search(own):
            cards, moves = own[: label.start()], own[label.start() :]
            yield WrittenGame(line + cards.count("\n"), parts=[moves], deal=(line, cards))
        else:
            cards, end, moves = own.partition("\n")
            above = text[: deal.start()] if deal is deals[0] else ""
            yield WrittenGame(line - above.count("\n"), parts=[above, end, moves], deal=(line, cards))


def split_games(text: str) -> Iterator[WrittenGame]:
    """Split PGN-like text into games. Any text between two games is yielded as a game too.

    A game ends at its result, or at the next game's tags or first move.
    """
    game, line, done, has_moves = WrittenGame(1), 1, 0, False
    opened: list[tuple[int, int]] = []  # the line and the place of each variation that is not closed yet
    words = counted = 0  # the words counted so far, and the number of parts that they cover

    def ended() -> WrittenGame:
        if opened:
            game.fault = game.fault or f"line {opened[0][0]}: this ( is never closed"
        _drop_score(game)
        return game

    for token in _TOKEN.finditer(text):
        between, done, kind = text[done : token.start()], token.end(), token.lastgroup
        game.parts.append("\n" * between.count("\n") if opened else between)
        line, has_moves = line + between.count("\n"), has_moves or bool(between.strip(' \t\n\xa0,;"'))
        is_next = kind == "tag" and (has_moves or token["name"] in game.tags)
        if kind == "first" and not opened:
            new, counted = split_moves("".join(game.parts[counted:])), len(game.parts)
            words += len(new)
            is_label = len(new) == 1 and not game.tags and not re.search("[0-9]", new[0])  # as `Opening: 1.`
            is_next = words > 1 or is_label
        if is_next or (kind == "result" and not opened):
            if kind == "result" and (game.tags or has_moves) and not game.tag("Result"):
                game.tags["Result"] = token["result"]
            yield ended()
            game, opened, has_moves, words, counted = WrittenGame(line), [], False, 0, 0
        if kind == "tag":
            game.tags[token["name"]] = re.sub(r'\\(["\\])', r"\1", token["value"]).strip()
        elif kind == "setup" and not opened:
            if has_moves or game.tag("FEN"):
                game.fault = game.fault or f"line {line}: a new position is set up in the course of the game"
            game.tags["FEN"] = re.sub(r"(?i)^\W*FEN", "", token[0]).strip(" \t\n:=\"'/]")
        elif kind == "broken":
            game.fault = game.fault or f'line {line}: a tag stands on one line, as in [GameType "20"]'
        elif kind == "comment" and (not token[0].endswith("}") or "\n[Event " in token[0]):
            game.fault = game.fault or f"line {line}: this {{ is never closed"
        elif kind in ("comment", "mark") and not opened:
            game.notes.append((len(game.parts), token[0]))
        elif kind == "open":
            opened.append((line, token.start()))
        elif kind == "close" and opened:
            start = opened.pop()[1]
            game.notes += [] if opened else [(len(game.parts), text[start:done])]
        elif kind == "close":  # it ends a move number, or is stray and will be refused as a move
            game.parts.append(")")
        game.parts.append(" " + "\n" * token[0].count("\n"))
        line += token[0].count("\n")
    game.parts.append("" if opened else text[done:])
    yield ended()


def _drop_score(game: WrittenGame) -> None:
    """Remove a non-standard final score, such as `1-9`. Only the Result tag distinguishes it from a move."""
    if (score := game.tag("Result")) and (last := game.parts[-1].rstrip()).endswith(score):
        rest = last.removesuffix(score)
        game.parts[-1] = game.parts[-1] if rest[-1:].strip() else rest


def lay_out(tags: Mapping[str, str], words: Iterable[str]) -> str:
    """Lay out the tags and the wrapped moves.

    A word is never split, even one with a space, like `1. 32-28`.
    """
    escaped = {name: re.sub(r'(["\\])', r"\\\1", " ".join(value.split())) for name, value in tags.items()}
    heading = "".join(f'[{name} "{value}"]\n' for name, value in escaped.items())
    joined = " ".join(word.replace(" ", "\0") for word in words)
    moves = textwrap.fill(joined, _WIDTH, break_long_words=False, break_on_hyphens=False).replace("\0", " ")
    return f"{heading}\n{moves}".strip("\n")
