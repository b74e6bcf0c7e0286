"""`fit` recovers a known skill from simulated records, and reads them as people save them."""

import json

import numpy as np
import pandas as pd
import pytest

import coupsur


def hops(luck, count):
    distance = luck.uniform(100, 600, count)
    x, y = luck.normal(size=(2, count)) * 35 * (0.25 + 0.75 * distance / 300)
    return {"x": x + 10, "y": y + distance, "aim_x": 10, "aim_y": distance, "distance": distance}


def flicks(luck, count):
    angle, length = np.radians(luck.normal(170, 5, count)), 400 * luck.lognormal(0, 0.12, count) ** 2
    return {"x": length * np.sin(angle), "y": length * np.cos(angle)}


def words(luck, count):
    cards = luck.integers(1, 11, count)
    return {"card": cards, "words": np.minimum(cards, luck.poisson(7 * np.where(cards <= 5, 0.5, 1)))}


CASES = {
    "hops": ("saute-dans-l-assiette", hops, {"skill": 35}),
    "one aim": (
        "puce-a-cible",
        lambda luck, n: {"x": luck.normal(50, 35, n), "y": luck.normal(-8, 35, n)},
        {"skill": 35},
    ),
    "lengths": ("grand-saut", lambda luck, n: {"y": luck.normal(700, 70, n), "distance": 700}, {"skill": 35}),
    "misses": ("puces-et-cibles", lambda luck, n: {"miss (cm)": luck.rayleigh(3.5, n)}, {"skill": 35}),
    "flicks": ("football-puce", flicks, {"skill": 5, "speed_error": 12}),
    "times": (
        "prends-l-as",
        lambda luck, n: {"time (s)": luck.lognormal(np.log(0.45), 0.3, n), "slip": luck.random(n) < 0.1},
        {"skill": 450, "spread": 0.3, "slip": 0.1},
    ),
    "words": ("cinq-lievres", words, {"skill": 7}),
    "winks": ("assassin", lambda luck, n: {"seen": luck.binomial(5, 0.2, n), "winks": 5}, {"skill": 0.2}),
    "tells": (
        "cache-cache-puce",
        lambda luck, n: {"given away": np.where(luck.random(n) < 0.3, "oui", "non")},
        {"skill": 0.3},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_known_skill_is_recovered_and_its_interval_covers(case, tmp_path):
    name, simulated, truth = CASES[case]
    luck, path = np.random.default_rng(0), tmp_path / "records.csv"
    pd.concat(pd.DataFrame(simulated(luck, 40)).assign(player=f"p{n}") for n in range(100)).to_csv(
        path, index=False
    )
    found = coupsur.fit(name, path)
    assert len(found) == 100 and set(found.records) == {40} and found.attrs["basis"] == "estimate"
    for option, figure in truth.items():
        assert found[option].mean() == pytest.approx(figure, rel=0.15 if option == "slip" else 0.06)
        assert ((found[f"{option}_low"] <= figure) & (figure <= found[f"{option}_high"])).sum() >= 88
        assert ((found[f"{option}_high"] - found[f"{option}_low"]) / figure).median() < (
            2.5 if option == "slip" else 1.2
        )


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n-12.5,30\n7,-4\n21.5,8\n",
        "Lancers de Léa\r\n\r\nX (cm);Y (cm);note\r\n-1,25;3;bof\r\n;;\r\n0,7;-0,4;\r\n2,15;0,8;\r\n",
        "y_mm\tx_mm\n30\t\N{MINUS SIGN}12.5\n-4\t7\n8\t21.5\n",
        "# my throws\nx    y\n-12.5 30\n  7  -4\n21.5   8\n",
        '"x","y"\n"-12,5","30"\nx,y\n7 mm,-4 mm\n"21,5",8\n',
        '"x","y","note"\n-12.5,30,"two\nlines"\n"7",-4,"and\n3,4\nmore"\n21.5,8,\n',
        "| x | y |\n|---|---|\n| -12.5 | 30 |\n| 7 | -4 |\n| 21.5 | 8 |\n",
    ],
)
def test_a_file_as_people_save_it(text, tmp_path):
    (path := tmp_path / "throws.csv").write_bytes(text.encode("utf-16"))
    assert coupsur.fit("puce-a-cible", path).skill[0] == pytest.approx(
        np.sqrt((582 + 1 / 6 + 594 + 2 / 3) / 4)
    )


def test_the_answer_names_the_columns_that_it_did_not_read(run, tmp_path):
    (path := tmp_path / "words.csv").write_text("kid,card,words\nLea,A,1\nTom,8,5\n")
    assert "not read: 'kid'" in run("fit", "cinq-lievres", path).stdout


def test_a_workbook_and_the_command(run, tmp_path):
    frame = pd.DataFrame({"Joueur": ["Léa", "Papa", "léa ", "Papa"], "Temps (ms)": [400, 250, 900, 360]})
    frame.to_excel(path := tmp_path / "times.xlsx", index=False)
    assert "-r skill=600,300" in run("fit", "bouchon", path).stdout
    child, _ = map(json.loads, run("fit", "bouchon", path, "--json").stdout.splitlines())
    assert (child["player"], child["unit"], child["basis"]) == ("Léa", "ms", "estimate")
    assert child["interval"][0] < child["skill"] < child["interval"][1] and "log-normal" in child["model"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("puce-a-cible", "1,2\n3,4\n", "no line names the columns"),
        ("puce-a-cible", "x,y\n", "no row"),
        ("puce-a-cible", "x,y\n1,2\n", "two or more"),
        ("puce-a-cible", "x,y\n1,2\n3,\n", "line 3, column `y`: '' is empty"),
        ("puce-a-cible", "x,y\n1,2\n3,nan\n", "is not a number"),
        ("puce-a-cible", "x,y\n1,5,2,5\n", "decimal commas"),
        ("puce-a-cible", "x;y\n1,250;2\n3;4\n", "write 1,2500 or 1250"),
        ("puce-a-cible", "x (ft),y (ft)\n1,2\n3,4\n", "the unit 'ft'"),
        ("puce-a-cible", "n,x,y\n1,1,2\n2,3,4\nMean,2,3\n", "line 4 sums the others up"),
        ("puce-a-cible", "x (cm),y (cm),distance\n1,2,30\n3,4,30\n", "`distance (cm)`"),
        ("puce-a-cible", "x,y,aimx\n1,2,3\n3,4,5\n", "If it is `aim_x`"),
        ("puce-a-cible", "x,y\n1 250,2\n12 5,4\n", "line 3, column `x`: '12 5' is not a number"),
        ("puce-a-cible", "x,y,X\n1,2,3\n", "two columns for `x`"),
        ("puce-a-cible", "player,x,y\nA,1,2\n,3,4\n", "line 3 names no player"),
        ("gare-a-la-chute", "x,y\n1,2\n-3,-4\n2,-1\n", "from where the disc stood"),
        ("prends-l-as", "time\n0.31\n0.45\n", "`time (s)`"),
        ("cinq-lievres", "card,words\n3,3\n5,5\n", "every card got all its words"),
        ("cinq-lievres", "card,words\n3,4\n", "more words than the card"),
        ("cinq-lievres", "words\n3\n", "`seconds`"),
        ("assassin", "seen\n3\n", "each row is one try"),
        ("eleusis", "x\n1\n", "no skill to fit"),
        ("nim", "x\n1\n", "coupsur solve nim"),
    ],
)
def test_bad_records_are_refused_with_their_cause(run, tmp_path, name, text, message):
    (path := tmp_path / "records.csv").write_text(text)
    assert message in run("fit", name, path, status=2).stderr
