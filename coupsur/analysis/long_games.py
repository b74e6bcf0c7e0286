"""Search for long games, and keep the progress in a file from which a later search can resume."""

import json
import math
import os
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from itertools import count, islice
from typing import Any, Unpack

from coupsur.formats.output import check_writable, replacing
from coupsur.formats.text import is_file, read_text
from coupsur.games.contract.dice import SEATS
from coupsur.games.contract.errors import InputError, TimeUp
from coupsur.games.contract.rules import State
from coupsur.model.game import Game
from coupsur.model.limits import Limits, start_run
from coupsur.model.loading import GameLike, game
from coupsur.solvers.selection import family_function

USUAL_DEALS = 10_000_000

_FORMAT = 1
_KEPT = 10  # how many of the longest games are kept, and how many endless ones
_SAVING_SECONDS = 1.0


@dataclass
class _Progress:
    """The contents of the progress file. The first `deals` deals of `seed` have been played."""

    game: str
    rules: dict[str, str]
    seed: int
    deals: int = 0
    longest: list[dict[str, Any]] = field(default_factory=list)
    endless: list[dict[str, Any]] = field(default_factory=list)

    def add(self, found: Any) -> None:
        deal, (winner, span, period) = found
        if any(row["deal"] == deal for row in self.longest + self.endless):
            return
        if period is None:
            self.longest.append(
                {"deal": deal, "cards": span.cards, "tricks": span.tricks, "winner": SEATS[winner]}
            )
            self.longest.sort(key=lambda row: (-row["cards"], row["deal"]))
        else:
            self.endless.append({"deal": deal, "period": {"cards": period.cards, "tricks": period.tricks}})
        del self.longest[_KEPT:], self.endless[_KEPT:]

    def save(self, file: str | os.PathLike[str] | None) -> None:
        if file is not None:
            with replacing(file) as draft:
                draft.write_text(json.dumps({"format": _FORMAT} | asdict(self), indent=1) + "\n", "utf-8")


def longest(
    name: GameLike = "chemise",
    file: str | os.PathLike[str] | None = None,
    *,
    deals: int | None = None,
    seed: int | None = None,
    **limits: Unpack[Limits],
) -> dict[str, Any]:
    """Search random deals of Chemise for the `longest` games, and for `endless` ones.

    The search plays `deals` more deals, or plays until the `time` is up. If neither is given, it plays ten
    million. It saves its progress in `file` every second and when it is stopped, and goes on from there if
    the file exists. What it finds depends only on the `seed` and on the number of deals in all.
    """
    chosen, run = game(name), start_run(limits)
    if (searcher := family_function(chosen.definition, "long_games")) is None:
        raise InputError(f"there is no search for long games of {chosen.name}, only for those of chemise")
    if "seed" in chosen.rules:
        raise InputError("the option 'seed' names one deal. The seed of a search is given by --seed")
    if (deals is not None and deals < 1) or (seed or 0) < 0:
        raise InputError("a search plays at least one deal, and its seed is not negative")
    if file is not None:
        check_writable(file)
    progress, listed = _resumed(chosen, file, seed)
    search = searcher(chosen.definition, run, progress.seed)
    for deal in listed:  # replay each deal, rather than trust the file's figures
        progress.add(search.judged(deal))
    wanted = deals or (USUAL_DEALS if run.seconds is None else None)
    batches = wanted and math.ceil(wanted / search.batch)
    numbers, saved = islice(count(progress.deals // search.batch), batches), run.elapsed()
    try:
        with (
            suppress(TimeUp),
            run.progress.task("Playing deals", batches and batches * search.batch) as task,
            closing(run.ahead(search.search, numbers)) as results,
        ):
            for its_games in results:
                for found in its_games:
                    progress.add(found)
                progress.deals += search.batch
                task.advance(search.batch)
                if run.elapsed() - saved > _SAVING_SECONDS:
                    progress.save(file)
                    saved = run.elapsed()
    finally:
        progress.save(file)
    return asdict(progress) | {"basis": "search", "seconds": round(run.elapsed(), 6)}


def _resumed(
    chosen: Game, file: str | os.PathLike[str] | None, seed: int | None
) -> tuple[_Progress, list[State]]:
    """Read the progress file.

    Return the progress with empty lists, and separately the deals that it lists.
    """
    if file is None or not is_file(path := os.path.expanduser(file)) or not (text := read_text(path)).strip():
        return _Progress(chosen.name, chosen.rules, seed or 0), []
    try:
        kept = json.loads(text)
        progress = _Progress(kept["game"], dict(kept["rules"]), kept["seed"], kept["deals"])
        texts = [str(row["deal"]) for row in kept["longest"] + kept["endless"]]
        is_sound = kept["format"] == _FORMAT and all(
            type(kept[key]) is int and kept[key] >= 0 for key in ("seed", "deals")
        )
    except (ValueError, KeyError, TypeError, RecursionError):
        is_sound = False
    if not is_sound:
        raise InputError(f"{file} is not the file of a search for long games, so it is left as it is")
    if (progress.game, progress.rules) != (chosen.name, chosen.rules):
        rules = ", ".join(f"{key}={value}" for key, value in progress.rules.items())
        raise InputError(
            f"{file} holds a search of {progress.game} ({rules}). Give those rules, or another file"
        )
    if seed not in (None, progress.seed):
        raise InputError(
            f"{file} holds a search from the seed {progress.seed}. Leave out --seed, or give another file"
        )
    try:
        return progress, [chosen.definition.read(text) for text in texts]
    except InputError as error:
        raise InputError(f"{file} holds a damaged deal: {error}") from None
