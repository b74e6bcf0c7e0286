"""Games and sides, by the names that people give them."""

import unicodedata

import pytest

import coupsur
from coupsur.games.catalogue import GAMES, find
from coupsur.games.catalogue.names import VARIANTS
from coupsur.languages.language import language
from coupsur.model.game import side_named

# As the books' index or headings have them, where that is more than the name with its accents and capitals.
TITLES = {
    "1-3-5-7 ●●": "nim",
    "Jeu de Nim": "nim",
    "AU COIN!": "au-coin",
    "SOLITAIRE FRANÇAIS": "solitaire",
    "JEU DE GOLOMB": "golomb",
    "Les Pentaminos": "pentaminos",
    "METS-TOI A LA QUEUE LEU LEU": "queue-leu-leu",
    "JEU DU MOULIN À NEUF": "moulin-a-neuf",
    "HALTE ! ON NE PASSE PAS !": "halte",
    "LES LOUPS ET LES BREBIS": "loups-et-brebis",
    "JE T\N{RIGHT SINGLE QUOTATION MARK}ATTRAPE, JE T'ATTRAPE !": "je-t-attrape",
    "LE JEU DE DAMES": "dames",
    "JEU DE DAMES A PERDRE": "dames-a-perdre",
    "JEU DES GRATTE-CIEL": "gratte-ciel",
    "LE JEU DE L'OIE": "jeu-de-l-oie",
    "COURS, COURS, PETIT CHEVAL": "cours-petit-cheval",
    "AS-TU PEUR DU NUMÉRO 3 ?": "peur-du-3",
    "AS-TU PEUR DU NOMBRE 3 ?": "peur-du-3",
    "COLLECTO'PUCES": "collecto-puces",
    "LES FACES": "les-faces",
    "LA FACE DU DÉ": "face-du-de",
    "LE JEU DES 7 FAMILLES ●●": "sept-familles",
    "Jeu des sept familles": "sept-familles",
    "CŒURS": "coeurs",
    "JEU DU MENTEUR": "menteur",
    "LE GRAND BAL DES JUMEAUX": "grand-bal-des-jumeaux",
    "MOUCHERON, MOUCHE, GROSSE MOUCHE": "moucheron",
    "PIOCHE !": "pioche",
    "PLACE NETTE!": "place-nette",
    "L'as qui prend tout": "as-qui-prend-tout",
    "PREMIER JEU": "pile-ou-face-1",
    "Pile ou Face, huitième jeu": "pile-ou-face-8",
}


def test_the_titles_of_the_books():
    assert {title: find(title).name for title in TITLES} == TITLES


@pytest.mark.parametrize("entry", GAMES, ids=lambda entry: entry.name)
def test_every_title_and_side_that_we_print_is_read_back(entry):
    game, french = coupsur.game(entry.name), language("fr")
    rules = game.definition
    for name in (entry.name, *entry.aliases, french.title(rules), language("en").title(rules)):
        assert find(name) is entry
    for seat, side in enumerate(game.sides):
        assert side_named(game, french.side(rules, side)) == seat
    words, side = str(game.start).split(" "), game.start.to_move
    for at in (at for at, word in enumerate(words) if at and word in (side, side[0])):
        for name in (own := french.side(rules, side), unicodedata.normalize("NFD", own.upper())):
            assert game.position(" ".join([*words[:at], name, *words[at + 1 :]])) == game.start


def test_a_title_that_is_none_of_our_games_says_so():
    with pytest.raises(coupsur.UnknownGame, match="eight games"):
        coupsur.game("PILE OU FACE")


def test_a_variant_brings_its_rules(ask):
    assert all(rules.items() <= coupsur.game(name).rules.items() for name, (_, rules) in VARIANTS.items())
    assert (
        coupsur.perft("Checkers", 5)["nodes"] == 7_361 != coupsur.perft("dames", 5)["nodes"]
    )  # OEIS A133046
    assert coupsur.game("checkers", size="6x6") == coupsur.game("dames", preset="english", size="6x6")
    rules = ask("rules", "Chutes & Ladders")["rules"]
    assert (rules["players"], rules["dice"], rules["start"]) == ("2", "1", "0")
    assert coupsur.game("chutes-and-ladders", players=3).rules["players"] == "3"
    listed = next(row for row in ask("list") if row["game"] == "dames")
    assert {"name": "checkers", "rules": "preset=english"} in listed["variants"]


def test_removing_a_variant_spares_the_other_tables_of_its_game():
    for name in ("tapatan", "queue-leu-leu"):
        coupsur.solve(name)
    assert len(coupsur.remove_tables("tapatan")) == 1
    assert [rules["diagonals"] for rules in coupsur.tables().rules] == ["no"]


def test_a_side_in_french_wherever_one_is_named():
    game = coupsur.game("bagh-chal", size="3x3", goats=2, captures=1)
    assert [side_named(game, name) for name in ("Chèvres", "les chevres", "chèvre", "ours", "tigers")] == [
        0,
        0,
        0,
        1,
        1,
    ]
    assert game.position("B.B/.G./B.B les ours, 0").to_move == "bears"
    assert set(coupsur.stats(game, "to_move == 'chèvres'").to_move) == {"goats"}
    assert set(coupsur.stats(game, "to_move not in ['chèvres']").to_move) == {"bears"}
    assert coupsur.game("au-coin", first="Bleue").rules["first"] == "blue"
    assert coupsur.game("toiles-et-chaines").position("14 31 deuxième").to_move == "second"
    assert side_named(coupsur.game("pile-ou-face-1", players=4, teams="yes"), "bleus et verts") == 1
    with pytest.raises(coupsur.InputError, match="no side 'noirs'"):
        side_named(coupsur.game("au-coin"), "noirs")


@pytest.mark.parametrize(
    ("arguments", "offered", "unwanted"),
    [
        (["jeu de nym"], "Did you mean 'nim'?", "jeu-de-l-oie"),
        (["moulin"], "Did you mean 'moulin-a-neuf'?", "golomb"),
        (["zzz"], "The nearest names are", "golomb"),
        (["toiles-et-chaines", "-r", "player=3"], "Did you mean 'players'?", "overshoot"),
    ],
)
def test_an_unknown_name_gets_its_few_nearest(run, arguments, offered, unwanted):
    message = run("rules", *arguments, status=2).stderr
    assert offered in message and unwanted not in message and len(message) < 200
