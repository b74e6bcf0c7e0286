"""Say a phrase in the reader's language.

The code holds each phrase in English, as the first argument of `say`. The files of `fr/` give its French, one
file for each part of the product. Those of `catalogue/` give the titles, sides, rules and messages of our games.
"""

import copy
import inspect
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from coupsur.games.contract.errors import InputError, excerpt
from coupsur.languages.messages import Messages, capitalised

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
        """The number with the language's thousands separator."""
        return f"{number:,}".replace(",", "," if self.code == "en" else "\N{NARROW NO-BREAK SPACE}")

    def decimal(self, number: float, spec: str) -> str:
        """As `format` writes it, with the language's decimal mark and its space before a per cent sign."""
        text = format(number, spec)
        return text if self.code == "en" else text.replace(".", ",").replace("%", " %")

    def worth(self, row: Mapping[str, Any]) -> str:
        """What a row with `value`, and perhaps `remoteness` or `margin`, is worth: `win in 5`, `loss by 2`."""
        values = {"win": self.say("win"), "draw": self.say("draw"), "loss": self.say("loss")}
        value = values.get(row["value"]) or self.say("open")
        if margin := row.get("margin"):
            return self.say("{value} by {points}", value=value, points=abs(margin))
        if plies := row.get("remoteness"):
            return self.say("{value} in {plies}", value=value, plies=plies)
        return value

    # A game's own words. A user's game keeps those that its author gave it.

    def title(self, rules: "Rules") -> str:
        """The game's usual title."""
        return (
            _entry(self.code, rules).get("title")
            or _entry("en", rules).get("title")
            or capitalised(rules.name)
        )

    def side(self, rules: "Rules", name: str) -> str:
        """A side's name, as it would stand in a list."""
        return (_catalogue(self.code).get("sides", {}) | _entry(self.code, rules).get("sides", {})).get(
            name, name
        )

    def move(self, rules: "Rules", name: str) -> str:
        """A move's name. Most are notation, which is the same in every language, but a few are words."""
        return self._move_words(rules).get(name, name)

    def secret_rule(self, form: str, traits: Sequence[str]) -> str:
        """The name of a rule of Éleusis, from its English template and the kinds of card that fill it in."""
        own = _catalogue(self.code).get("secret_rules", {})
        return own.get(form, form).format(*(own.get(trait, trait) for trait in traits))

    def standard_move(self, rules: "Rules", typed: str) -> str:
        """Convert a translated move name, typed with or without accents, back to the rules' own name."""
        names = {unaccented(own): name for name, own in self._move_words(rules).items()}
        return names.get(unaccented(typed), typed)

    def _move_words(self, rules: "Rules") -> dict[str, str]:
        return _catalogue(self.code).get("moves", {}) if _is_ours(rules) else {}

    def about(self, rules: "Rules") -> list[str]:
        """The paragraphs that give the game's rules and its notation, and then the options that change them."""
        if text := _entry(self.code, rules).get("about"):
            text = text.format(**_catalogue(self.code).get("shared", {}))
        else:
            text = inspect.cleandoc(type(rules).__doc__ or "")
        paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
        return [paragraph for paragraph in [*paragraphs, self.variant(rules)] if paragraph]

    def variant(self, rules: "Rules") -> str:
        """A sentence on how these rules differ from the default ones. Empty if they do not."""
        meanings, changes = _catalogue(self.code).get("options", {}) if _is_ours(rules) else {}, []
        for option in rules.options:
            if (value := rules.settings.get(option.name)) == option.default or option.name not in rules.given:
                continue
            meaning = meanings.get(option.name) or option.help[:1].lower() + option.help[1:].rstrip(".")
            if option.name == "last" and _is_ours(rules):
                wins, loses = self.say("the last to play wins"), self.say("the last to play loses")
                meaning = wins if value == "wins" else loses
            changes.append(f"`{option.name}={value}`" + (f" ({meaning})" if meaning else ""))
        return self.say("In this variant: {changes}.", changes=", ".join(changes)) if changes else ""

    def message(self, rules: "Rules", text: str) -> str:
        """Translate a text from the rules or a record: an error, an ending, or a `show` or `legend`."""
        if self.code == "en":
            return text
        return "\n".join(map(_messages(self, rules).translate, text.split("\n")))

    def worded(self, rules: "Rules") -> "Rules":
        """The same rules, for drawing: their `show` and their `legend` are in this language."""
        if self.code == "en":
            return rules
        worded: Any = copy.copy(rules)
        worded.show = lambda state: self.message(rules, rules.show(state))
        if legend := getattr(rules, "legend", None):
            worded.legend = lambda state: [self.message(rules, line) for line in legend(state)]
        return worded


def unaccented(word: str) -> str:
    """The word in lower case and without accents, as people often type it."""
    return "".join(
        mark for mark in unicodedata.normalize("NFD", word.lower()) if not unicodedata.combining(mark)
    )


@cache
def _catalogue(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "catalogue" / f"{name}.toml").read_text("utf-8"))


def _is_ours(rules: "Rules") -> bool:
    """Whether this is a catalogue game.

    The name cannot tell, since a user's game may reuse it or subclass it.
    """
    return type(rules).__module__.startswith("coupsur.games.catalogue.")


def _entry(code: str, rules: "Rules") -> dict[str, Any]:
    return _catalogue(code)["games"].get(rules.name, {}) if _is_ours(rules) else {}


@lru_cache(8)
def _messages(spoken: Language, rules: "Rules") -> Messages:
    names = [*_catalogue(spoken.code)["sides"], *rules.sides]
    sides = {name: spoken.side(rules, name) for name in names}
    return Messages(_catalogue(f"{spoken.code}_messages"), sides, partial(spoken.move, rules))


@cache
def language(code: str) -> Language:
    if (known := str(code).strip().lower()) not in CODES:
        raise InputError(f"unknown language {excerpt(str(code))}: it is {' or '.join(CODES)}")
    return Language(known)
