"""Find a game by its name or its file, and apply the user's rule options."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from coupsur.formats.text import is_file, read_text
from coupsur.games import catalogue
from coupsur.games.catalogue.names import VARIANTS
from coupsur.games.contract.errors import BadOption, excerpt
from coupsur.games.contract.options import Option

if TYPE_CHECKING:
    import pandas as pd

    from coupsur.games.contract.rules import Rules
    from coupsur.model.game import Game, Position

GameLike: TypeAlias = "Game | str | os.PathLike[str] | type[Rules]"


def game(name: GameLike, /, **rules: Any) -> "Game":
    """A game, from its name, the path of a `.py` file, or a subclass of `Rules`. Keywords are rule options."""
    from coupsur.games.contract.skill import SkillRules
    from coupsur.model.game import Game

    if isinstance(name, Game):
        if not rules:
            return name
        return game(type(name.definition), **kept_options(name.definition, rules) | rules)
    if isinstance(name, type) and issubclass(name, SkillRules):  # it has no kernels to snapshot and check
        return Game(name(option_texts(name.options, rules)))
    if isinstance(name, type) or str(name).lower().endswith(".py"):
        from coupsur.user_games.building import load

        return Game(load(name, lambda definition: option_texts(definition.options, rules)))
    definition = catalogue.find(str(name)).load()
    return Game(definition(catalogue.implied_rules(str(name)) | option_texts(definition.options, rules)))


def kept_options(rules: "Rules", changed: Iterable[str]) -> dict[str, str]:
    """The options given earlier that survive a change. A new `size` replaces a `board`, and the reverse."""
    shapes = {"size", "board"}
    return {key: text for key, text in rules.given.items() if key not in shapes or shapes.isdisjoint(changed)}


def root_of(game_or_position: "GameLike | Position", position: "str | Position | None") -> "Position":
    """The position of a call that takes either a game and a position, or a position alone."""
    from coupsur.model.game import Position

    if isinstance(game_or_position, Position):
        return game_or_position.game.position(position or game_or_position)
    return game(game_or_position).position(position)


def option_texts(options: Sequence[Option], rules: Mapping[str, Any]) -> dict[str, str]:
    """Convert each option's value to text, and read any files that they name, since `games` does no I/O."""
    hyphened = {option.name.replace("-", "_"): option.name for option in options}  # keywords have no hyphens
    hyphened = {key: name for key, name in hyphened.items() if all(option.name != key for option in options)}
    texts = {hyphened.get(key, key): _text(value) for key, value in rules.items() if value is not None}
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
    if getattr(value, "ndim", 0) == 1:  # an array or a column of pandas
        value = value.tolist()
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def game_rows() -> list[dict[str, Any]]:
    return [
        {
            "game": entry.name,
            "aliases": list(entry.aliases),
            "reach": entry.reach,
            "checked_against": entry.checked,
            "variants": [
                {"name": name, "rules": " ".join(f"{key}={value}" for key, value in rules.items())}
                for name, (its_game, rules) in VARIANTS.items()
                if its_game == entry.name
            ],
            "kind": entry.kind.word,
        }
        for entry in catalogue.GAMES
    ]


def list_games() -> "pd.DataFrame":
    """Every game: how far it is solved, what it is checked against, and its kind."""
    import pandas as pd

    return pd.DataFrame(game_rows())
