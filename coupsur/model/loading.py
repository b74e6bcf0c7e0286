"""Find a game by its name or its file, and apply the user's rule options."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from coupsur.formats.text import is_file, read_text
from coupsur.games import catalogue
from coupsur.games.contract.errors import BadOption, InputError, excerpt, suggest
from coupsur.games.contract.options import Option

if TYPE_CHECKING:
    import pandas as pd

    from coupsur.games.contract.rules import Rules
    from coupsur.model.game import Game

GameLike: TypeAlias = "Game | str | os.PathLike[str] | type[Rules]"


def game(name: GameLike, /, **rules: Any) -> "Game":
    """A game, from its name, the path of a `.py` file, or a subclass of `Rules`. Keywords are rule options."""
    from coupsur.model.game import Game

    if isinstance(name, Game):
        if not rules:
            return name
        return game(type(name.definition), **kept_options(name.definition, rules) | rules)
    if isinstance(name, type) or str(name).lower().endswith(".py"):
        from coupsur.user_games.building import load

        return Game(load(name, lambda definition: option_texts(definition.options, rules)))
    definition = catalogue.find(str(name)).load()
    return Game(definition(option_texts(definition.options, rules)))


def kept_options(rules: "Rules", changed: Iterable[str]) -> dict[str, str]:
    """The options that were given and still hold. A new size replaces a board, and the reverse."""
    shapes = {"size", "board"}
    return {key: text for key, text in rules.given.items() if key not in shapes or shapes.isdisjoint(changed)}


def side_named(chosen: "Game", text: str) -> int:
    """The index of a side, from its name or the start of it."""
    word, sides = str(text).strip().lower(), [side.lower() for side in chosen.sides]
    found = [word] if word in sides else [side for side in sides if word and side.startswith(word)]
    if len(found) != 1:
        raise InputError(
            f"{chosen.name} has no side {excerpt(word)}.{suggest(word, sides)} Its sides are {', '.join(sides)}."
        )
    return sides.index(found[0])


def of_skill(chosen: "Game") -> "Rules":
    """The game's definition, for a question that only a game without dice can answer."""
    if chosen.definition.has_chance:
        raise InputError(
            f"{chosen.name} is a game of chance, so it has odds and no values: use `coupsur odds`"
        )
    return chosen.definition


def option_texts(options: Sequence[Option], rules: Mapping[str, Any]) -> dict[str, str]:
    """Write each value as text, and read the files that are named: `games` does no I/O."""
    texts = {key: _text(value) for key, value in rules.items() if value is not None}
    for option in options:
        text = texts.get(option.name)
        if not option.file or text is None or text.strip().lower() in option.choices:
            continue
        if is_file(text):
            try:
                texts[option.name] = option.standard(read_text(text))
            except BadOption as error:
                raise BadOption(f"{text}: {error}") from None
            continue
        try:
            option.standard(text)
        except BadOption:
            is_path = re.search(r"\w\.[a-z]{3,4}$", text) or (option.choices and text.isalnum())
            if "\n" in text or not is_path:
                raise
            named = f", nor one of {', '.join(option.choices)}" if option.choices else ""
            raise BadOption(f"option '{option.name}': {excerpt(text)} is not a file{named}") from None
    return texts


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def game_rows() -> list[dict[str, Any]]:
    return [
        {"game": e.name, "aliases": list(e.aliases), "reach": e.reach, "checked_against": e.checked}
        for e in catalogue.GAMES
    ]


def list_games() -> "pd.DataFrame":
    """Every game: how far it is solved, and what it is checked against."""
    import pandas as pd

    return pd.DataFrame(game_rows())
