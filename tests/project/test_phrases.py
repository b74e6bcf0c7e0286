"""Every phrase of the source has its French, once, and so has every game of the catalogue."""

import ast
import re
import tomllib
from collections import defaultdict
from functools import cache
from string import Formatter

import pytest

import coupsur
from coupsur.games.catalogue import GAMES
from coupsur.languages.language import language
from tests.manual import ROOT

LANGUAGES = ROOT / "coupsur" / "languages"
# The source puts these messages together from shorter pieces.
ASSEMBLED = {
    "the choices here are {moves}",
    "the throws here are {moves}",
    "no step leads from {word} to {other}",
    "the {side} side plays on the left board",
    "the {side} side plays on the right board",
    "stable: {word}, home: {other}, out: none",
    "{count} left to drop",
    "{count} left to drop, {word} captured",
    "{player} must hold a card of rank {word}",
    "{player} cannot hold a card of rank {word}",
    "{player} has to answer the request for a card of rank {word}",
    *(f"trump: {suit}" for suit in "SCHD"),
    "fresh: any",
    "you: all",
    "you: none",
}


def table(file):
    return tomllib.loads(file.read_text("utf-8"))


def fields(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def nodes(folder, having=""):
    for file in sorted((ROOT / folder).rglob("*.py")):
        if file.resolve().is_relative_to(ROOT.resolve() / folder) and having in (
            text := file.read_text("utf-8")
        ):
            yield from ((file, node) for node in ast.walk(ast.parse(text)))


@cache
def sayings():
    """Each call of `say` or of `….say`, and where it stands. The games and the solvers know no language."""
    return [
        (f"{file.relative_to(ROOT)}:{node.lineno}", node)
        for file, node in nodes("coupsur", having="say(")
        if isinstance(node, ast.Call) and re.search(r"(?<!progress\.)\bsay$", ast.unparse(node.func))
    ]


def french():
    found = defaultdict(set)
    for file in (LANGUAGES / "fr").iterdir():
        for english, own in table(file).items():
            found[english].add(own)
    return found


def test_each_phrase_is_written_out_and_given_its_fields():
    for place, call in sayings():
        assert isinstance(call.args[0], ast.Constant), f"{place}: only a literal can be held to its French"
        names = {keyword.arg for keyword in call.keywords}
        assert None in names or fields(call.args[0].value) <= names, place


def test_each_phrase_has_its_french_and_no_french_is_unused():
    said = {call.args[0].value for _, call in sayings() if isinstance(call.args[0], ast.Constant)}
    assert len(said) > 80
    assert said - french().keys() == set()
    assert french().keys() - said == set()


def test_a_phrase_has_one_french_with_the_same_fields():
    assert {english: own for english, own in french().items() if len(own) > 1} == {}
    assert [english for english, (own,) in french().items() if fields(own) != fields(english)] == []


def test_each_pattern_of_a_message_has_words_that_the_source_says():
    every = (node for folder in ("games", "coupsur/model") for _, node in nodes(folder))
    texts = "\n".join(str(node.value) for node in every if isinstance(node, ast.Constant))
    patterns, unused = table(LANGUAGES / "catalogue" / "fr_messages.toml"), set()
    for english, own in patterns.items():
        assert fields(own) <= fields(english)
        if max((literal.strip(" :,.") for literal, *_ in Formatter().parse(english)), key=len) not in texts:
            unused.add(english)
    assert unused - ASSEMBLED == set()


@pytest.mark.parametrize("name", [entry.name for entry in GAMES])
def test_a_game_has_its_title_rules_sides_and_options(name):
    rules, words = coupsur.game(name).definition, table(LANGUAGES / "catalogue" / "fr.toml")
    english, spoken = language("en"), language("fr")
    assert english.title(rules) == table(LANGUAGES / "catalogue" / "en.toml")["games"][name]["title"]
    assert spoken.title(rules) and english.about(rules)
    assert not re.findall(r"\b(?:the|and|with)\b|[{}]", " ".join([spoken.title(rules), *spoken.about(rules)]))
    assert set(rules.sides) <= words["sides"].keys()
    assert {option.name for option in rules.options} <= words["options"].keys() | {"last"}


def test_the_catalogues_name_only_our_games_and_their_options():
    english, own = (table(LANGUAGES / "catalogue" / f"{code}.toml") for code in ("en", "fr"))
    assert english["games"].keys() == own["games"].keys() == {entry.name for entry in GAMES}
    assert own["options"].keys() <= {option.name for entry in GAMES for option in entry.load().options}
