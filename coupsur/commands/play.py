"""`coupsur play`."""

from typing import TYPE_CHECKING, Any, cast

import click

import coupsur
from coupsur.commands.shared import (
    game_argument,
    given_position,
    lang_option,
    limit_options,
    opened,
    rule_option,
)
from coupsur.languages.language import Language, language, unaccented

if TYPE_CHECKING:
    from coupsur.model.game import Game


@click.command("play")
@game_argument()
@click.argument("position", nargs=-1)
@click.option(
    "--side", "sides", multiple=True, metavar="SIDE", help="Your side, `both` or `none` [the side to move]."
)
@click.option(
    "--level",
    type=click.Choice(["random", "easy", "medium", "perfect"], False),
    default="perfect",
    show_default=True,
)
@click.option("--seed", type=int, help="Make the computer's random moves, and any dice or cards, repeatable.")
@click.option("--out", metavar="FILE", help="Save the game when it stops, as .pdn, .pgn, .obx or .fen.")
@rule_option
@lang_option
@limit_options
def play_command(
    name: str,
    position: tuple[str, ...],
    sides: tuple[str, ...],
    level: str,
    seed: int | None,
    out: str | None,
    rules: dict[str, str],
    lang: str,
    **limits: Any,
) -> None:
    """Play in the terminal, with hints and undo.

    `easy` looks two plies ahead and `medium` four. `perfect` solves the game first, or on one too large for that,
    searches for --time a move. In a game with odds, every level but `random` plays the best policy that it has.
    In Éleusis, `--side leader` has the computer look for your rule.
    """
    from coupsur.commands.play_eleusis import EleusisLoop
    from coupsur.commands.play_loop import PlayLoop
    from coupsur.games.contract.skill import require_moves
    from coupsur.games.families.dexterity.induction import Answers, InductionRules
    from coupsur.model.game import side_named
    from coupsur.model.transcribing import check_saving, save
    from coupsur.model.transcripts import Transcript

    with opened(name, rules, takes_skill=True) as game:
        definition = game.definition
        if not isinstance(definition, InductionRules):
            require_moves(definition, "`coupsur play`")
        root = given_position(game, position)
        spoken = language(lang)
        words = {_side_word(game, word, spoken) for word in sides} or {
            root.to_move if root.to_move in game.sides else game.sides[0]
        }
        named = sorted({side_named(game, word) for word in words - {"both", "all", "none"}})
        people = list(range(len(game.sides))) if words & {"both", "all"} else named
        if out is not None:
            check_saving(game, out)
        if isinstance(definition, InductionRules):
            EleusisLoop(definition, cast(Answers, root.state), people, level, spoken, seed).run()
            return
        match = coupsur.Match(game, root, seed=seed, **limits)
        try:
            PlayLoop(match, people, level, spoken).run()
        finally:  # Ctrl-C must not lose the game
            if out is not None:
                save(Transcript(match), out)


def _side_word(game: "Game", typed: str, spoken: Language) -> str:
    """A side may also be given by its name in the player's language, such as `chèvres` or `deuxième`."""
    names = {"tous": "both", "aucun": "none"} if spoken.code == "fr" else {}
    for side in game.sides:
        own = unaccented(spoken.side(game.definition, side))
        if own != side.lower():
            names |= dict.fromkeys((own, own.removesuffix(" joueur"), own.removesuffix("s")), side)
    return names.get(unaccented(typed), typed).lower()
