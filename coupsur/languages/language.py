"""Say a phrase in the reader's language.

The code holds each phrase in English, as the first argument of `say`. The files of `fr/` give its French, one
file for each part of the product.
"""

import inspect
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from coupsur.games.contract.errors import InputError, excerpt

if TYPE_CHECKING:
    from coupsur.games.contract.rules import Rules

CODES = ("en", "fr")


class Language:
    def __init__(self, code: str) -> None:
        self.code = code

    @cached_property
    def _phrases(self) -> dict[str, str]:
        folder = files(__package__) / self.code
        tables = (tomllib.loads(file.read_text("utf-8")) for file in folder.iterdir())
        return {english: own for table in tables for english, own in table.items()}

    def say(self, english: str, /, **fields: object) -> str:
        """The phrase, with each `{name}` filled in from `fields`. It is text, and not yet escaped for a page."""
        return (english if self.code == "en" else self._phrases[english]).format(**fields)

    def number(self, number: int) -> str:
        """With its thousands set apart."""
        return f"{number:,}".replace(",", "," if self.code == "en" else "\N{NARROW NO-BREAK SPACE}")

    def worth(self, row: Mapping[str, Any]) -> str:
        """What a row with `value`, and perhaps `remoteness` or `margin`, is worth: `win in 5`, `loss by 2`."""
        values = {"win": self.say("win"), "draw": self.say("draw"), "loss": self.say("loss")}
        value = values.get(row["value"]) or self.say("open")
        if margin := row.get("margin"):
            return self.say("{value} by {points}", value=value, points=abs(margin))
        if plies := row.get("remoteness"):
            return self.say("{value} in {plies}", value=value, plies=plies)
        return value

    def title(self, rules: "Rules") -> str:
        """The game's usual title."""
        return rules.name

    def side(self, rules: "Rules", name: str) -> str:
        """A side's name, as it would stand in a list."""
        return name

    def about(self, rules: "Rules") -> list[str]:
        """The paragraphs that give the game's rules and its notation."""
        return [" ".join(paragraph.split()) for paragraph in (inspect.getdoc(rules) or "").split("\n\n")]


@cache
def language(code: str) -> Language:
    if (known := str(code).strip().lower()) not in CODES:
        raise InputError(f"unknown language {excerpt(str(code))}: it is {' or '.join(CODES)}")
    return Language(known)
