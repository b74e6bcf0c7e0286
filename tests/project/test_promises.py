"""A program written against a release keeps working: its names, arguments, flags and JSON fields stay.

`promises.txt` has a line for each. Lines are added and never removed. To add those of a new feature:

    python -m tests.project.test_promises
"""

import dataclasses
import inspect
import json
import os
import shlex
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

import coupsur
from coupsur.commands.group import ALIASES, COMMANDS, commands
from coupsur.games.catalogue import GAMES
from coupsur.model.limits import Limits

PROMISES = Path(__file__).parents[1] / "reference" / "promises.txt"
EXAMPLES = Path(__file__).parents[2] / "examples"
QUESTIONS = """
list
rules nimbi
solve nim
solve solitaire -r board=triangle --count --shortest
solve golomb -r size=5x5 --proof {0}/proof.json
verify --proof {0}/proof.json
solve {1}/kalah.py -r seeds=1 --proof {0}/kalah.json
verify {1}/kalah.py -r seeds=1 --proof {0}/kalah.json
analyse nim
analyse queue-leu-leu
stats nim
stats au-coin --where whites==4
stats bagh-chal -r size=3x3 -r goats=4 -r captures=2
stats solitaire -r board=triangle
table nim --out {0}/t.csv
strategy nim --side second
strategy nim --out {0}/s.csv
graph nim --out {0}/g.graphml
sweep nim --vary last=wins
review nim a1
perft nim 1
check nim --sample 10
pack 3x20 --count --hint
odds face-du-de
odds face-du-de --method simulate
solve {1}/kalah.py -r seeds=1
analyse {1}/kalah.py -r seeds=1
review {1}/kalah.py -r seeds=1 3
odds {1}/kuhn_poker.py --games 10
analyse grand-saut
analyse saute-dans-l-assiette -r grid=25
analyse gare-a-la-chute -r discs=1
analyse eleusis
analyse cache-cache-puce
handicap cinq-lievres -r skill=6,8
fit puce-a-cible {1}/throws.csv
verify nim
tables
"""
_KEYED_BY_DATA = ("rules", "varied", "mix", "holds")


def _arguments(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        where = "" if parameter.kind == parameter.KEYWORD_ONLY else f"{place}: "
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.kind == parameter.VAR_KEYWORD:
            yield f"python {name}(**)"
        else:
            yield f"python {name}({where}{'*' * (parameter.kind == parameter.VAR_POSITIONAL)}{parameter.name}{default})"


def _python():
    yield from (f"python limit {name}" for name in Limits.__annotations__)
    for name in coupsur.__all__:
        yield f"python {name}"
        if inspect.isfunction(thing := getattr(coupsur, name)):
            yield from _arguments(name, thing)
        elif inspect.isclass(thing) and issubclass(thing, Exception):
            yield from (f"python {name} is a {base.__name__}" for base in thing.__mro__[1:-3])
        elif inspect.isclass(thing):
            fields = (
                [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
            )
            for member in {*dir(thing), *fields}:
                if not member.startswith("_"):
                    yield f"python {name}.{member}"
                    is_for_subclasses = issubclass(thing, coupsur.Rules)
                    if inspect.isfunction(method := getattr(thing, member, None)) and not is_for_subclasses:
                        yield from _arguments(f"{name}.{member}", method)


def _flags():
    for name in [*COMMANDS, *ALIASES]:
        for parameter in commands.get_command(click.Context(commands), name).params:
            spellings = parameter.opts if isinstance(parameter, click.Option) else [parameter.name.upper()]
            yield from (f"command {name} {spelling}" for spelling in spellings)


def _games():
    for entry in GAMES:
        yield from (f"game {name}" for name in (entry.name, *entry.aliases))
        for option in entry.load().options:
            yield f"game {entry.name} {option.name}, by default {option.default}"
            yield from (f"game {entry.name} {option.name}={choice}" for choice in option.choices)


def _fields(prefix, content):
    if isinstance(content, list):
        for item in content:
            yield from _fields(f"{prefix}[]", item)
    elif isinstance(content, dict):
        for key, value in content.items():
            yield f"{prefix}.{key}"
            if key not in _KEYED_BY_DATA and not (key == "moves" and isinstance(value, dict)):
                yield from _fields(f"{prefix}.{key}", value)


def _json(folder):
    for question in QUESTIONS.strip().splitlines():
        words = shlex.split(question.format(Path(folder).as_posix(), shlex.quote(EXAMPLES.as_posix())))
        result = CliRunner().invoke(commands, [*words, "--json"], catch_exceptions=False)
        yield from _fields(f"json {words[0]} ", json.loads(result.stdout.splitlines()[0]))


def surface(folder):
    return {*_python(), *_flags(), *_games(), *_json(folder)}


def test_every_promise_is_kept_and_all_that_is_public_is_promised(tmp_path):
    promised, present = set(PROMISES.read_text().splitlines()), surface(tmp_path)
    assert sorted(promised - present) == [], "these promises are broken"
    assert sorted(present - promised) == [], "add these with `python -m tests.project.test_promises`"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["COUPSUR_TABLES"] = f"{scratch}/tables"
        lines = surface(scratch) | set(PROMISES.read_text().splitlines())
    PROMISES.write_text("\n".join(sorted(lines)) + "\n")
