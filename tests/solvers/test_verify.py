"""`verify` passes a sound table of every kind, and catches and mends one that is not."""

import json
import shutil

import numpy as np
import pytest

import coupsur
from coupsur.games.contract.rules import as_states
from coupsur.model.limits import start_run
from coupsur.solvers.families.hunt import verifier as hunts
from coupsur.solvers.families.hunt.tier_solver import TierSolver
from coupsur.solvers.selection import table_for
from coupsur.solvers.verification import audit
from tests.faults import ROOT, contents, flip, only, plant, reseal, truncate

BAGH_CHAL = ("bagh-chal", {"size": "3x4", "goats": 5, "captures": 2})
AU_COIN = ("au-coin", {"board": ".B../W..W/WWWW/_WW_"})
NIM, NIMBI, TRIANGLE = ("nim", {}), ("nimbi", {}), ("solitaire", {"board": "triangle"})


def stored(game, **limits):
    chosen = coupsur.game(game[0], **game[1])
    coupsur.stats(chosen, **limits)
    return chosen


def words(game):
    return [game[0], *(f"-r{key}={value}" for key, value in game[1].items())]


@pytest.mark.parametrize("values_only", [False, True])
@pytest.mark.parametrize("game", [NIM, NIMBI, TRIANGLE, BAGH_CHAL, AU_COIN], ids=lambda game: game[0])
def test_a_sound_table_passes_whole_and_by_sample(game, values_only, tables):
    chosen = stored(game, values_only=values_only)
    before, found = contents(tables), coupsur.verify(chosen)
    assert found["checked"] == found["stored"] > 300
    assert found["files"] == len(before) - 1  # all but the manifest
    assert ("note" in found) == (values_only and game in (BAGH_CHAL, AU_COIN))
    assert coupsur.verify(chosen, sample=100, repair=True)["checked"] == 100
    assert contents(tables) == before


@pytest.mark.parametrize(
    "game",
    [
        ("loups-et-brebis", {"board": "W.W/.../S.S/SSS", "fold": "a4,b4", "captures": 3}),
        ("halte", {"board": "_._/.../CCC"}),
        ("essaie-de-m-attraper", {"size": "5x5"}),
        ("pile-ou-face-3", {"side": 2, "players": 3, "marbles": 1, "rim": "open"}),
        ("nimbi", {"size": "3x3"}),
    ],
    ids=lambda game: game[0],
)
def test_goals_ambushes_several_sides_and_dense_tiers(game, tables, monkeypatch):
    monkeypatch.setattr("coupsur.solvers.general.exhaustive.table._WORTH_STORING", 0)
    chosen, sound = stored(game), contents(tables)
    found = coupsur.verify(chosen)
    assert found["checked"] == found["stored"] > 0 == len(found["checksums_only"])
    flip(max(tables.glob("*/*/*/c.0*")))
    assert [mended["action"] for mended in coupsur.verify(chosen, repair=True)["mended"]] == ["solved again"]
    assert contents(tables) == sound


def test_a_users_game_and_a_corner_of_a_large_board_pass():
    coupsur.solve(example := ROOT / "examples" / "tic_tac_toe.py")
    assert coupsur.verify(example)["checked"] == 5_478
    coupsur.solve(large := coupsur.game("nimbi", size="6x6"), "....../.oooo./.oo.o./.oooo./.o.oo./......")
    assert coupsur.verify(large)["checked"] == 2**14


def test_reading_by_chunks_agrees_with_holding_whole_tiers(monkeypatch, tables):
    monkeypatch.setattr(hunts, "_CHUNKS_A_POSITION", 0)
    monkeypatch.setattr(hunts, "can_screen", lambda _: False)
    chosen = stored(AU_COIN)
    assert coupsur.verify(chosen)["ok"]
    plant(only(tables, "*/scores-5-0"), "prey", 7, lambda code: 0 if code else 5)
    with pytest.raises(coupsur.DamagedTable, match="whites=5"):
        coupsur.verify(chosen)


@pytest.mark.parametrize(
    ("game", "values_only", "part", "array", "index", "change", "tier"),
    [
        (NIM, False, "start", "values", 200, lambda score: -score, "counters"),
        (NIM, False, "start", "values", 200, lambda score: score - 2, "counters"),
        (NIMBI, False, "scores-ffff", "entries", 0x1234, lambda byte: 255 - byte, "counters=5"),
        (NIMBI, False, "scores-ffff", "entries", 0xFFFF, lambda byte: byte + 2, "counters=16"),
        (NIMBI, True, "values-ffff", "entries", 3, lambda word: word ^ 2, "counters=3"),
        (TRIANGLE, False, "census", "pegs-8-values", 5, lambda won: 1 - won, "pegs=8"),
        (
            BAGH_CHAL,
            False,
            "scores-3-1",
            "hunters",
            20,
            lambda code: code - 1,
            "placed=4 captured=1 to_move=bears",
        ),
        (BAGH_CHAL, False, "scores-5-0", "prey", 512, lambda code: 0 if code else 120, "placed=5 captured=0"),
        (BAGH_CHAL, True, "values-2-0", "prey", 3, lambda byte: byte & 252 | (byte & 3 == 0), "placed=2"),
        (AU_COIN, False, "scores-6-0", "hunters", 999, lambda code: 0 if code else -120, "whites=6"),
    ],
)
def test_a_wrong_value_under_a_valid_checksum_is_caught_named_and_mended(
    run, ask, tables, game, values_only, part, array, index, change, tier
):
    chosen = stored(game, values_only=values_only)
    rules, limits = chosen.definition, {"values_only": values_only}
    table = table_for(rules, None, start_run(limits))
    positions = np.concatenate([batch for count in table.census() for batch in table.batches(count, 1 << 20)])
    sound, truth = contents(tables), table.probe(positions)
    plant(only(tables, f"*/{part}"), array, index, change)
    result = run("verify", *words(game), "--json", status=1)
    fault = json.loads(result.stdout)["faults"][0]
    assert f"{part}, tier {tier}" in result.stderr
    assert f"position {fault['position']}: it is stored as" in result.stderr

    misread = positions[table_for(rules, None, start_run(limits)).probe(positions) != truth]
    assert set(map(rules.class_of, as_states(misread))) == {rules.class_of(rules.read(fault["position"]))}
    assert [mended["part"] for mended in ask("verify", *words(game), "--repair")["mended"]] == [part]
    assert contents(tables) == sound


def test_a_sample_finds_widespread_damage(tables):
    chosen = stored(NIMBI)
    for index in range(0, 1 << 16, 1 << 9):
        plant(only(tables, "*/scores-ffff"), "entries", index, lambda byte: 255 - byte)
    with pytest.raises(coupsur.DamagedTable, match="its moves give"):
        coupsur.verify(chosen, sample=3000)


@pytest.mark.parametrize(("size", "wanted"), [(10, 3), (1000, 999), (10**12, 500)])
def test_a_sample_is_distinct_and_spans_the_tier(size, wanted):
    numbers = np.concatenate([audit._pick(size, wanted, [0], *span) for span in ((0, 2), (2, wanted))])
    assert len(numbers) == wanted
    assert (np.diff(numbers) > 0).all()
    assert 0 <= numbers[0] <= size // wanted
    assert size - size // wanted <= numbers[-1] < size


def test_wrong_counts_are_caught(tables):
    chosen = stored(BAGH_CHAL)
    reseal(only(tables, "*/scores-4-0"), lambda record: record["facts"]["prey"].update(win=1))
    with pytest.raises(coupsur.DamagedTable, match="record gives 1 for its wins"):
        coupsur.verify(chosen)


@pytest.mark.parametrize(
    ("game", "tier"),
    [(BAGH_CHAL, "4-0"), (AU_COIN, "7-*")],
    ids=["a shorter loss", "a draw for a win in one"],
)
def test_a_wrong_example_of_the_longest_win_is_caught(tables, game, tier):
    chosen = stored(game)
    reseal(only(tables, f"*/scores-{tier}"), lambda record: record["facts"]["prey"].update(longest_at=0))
    with pytest.raises(coupsur.DamagedTable, match="example of the longest"):
        coupsur.verify(chosen)


@pytest.mark.parametrize(
    ("file", "harm"),
    [
        ("scores-4-1/prey/c.0", flip),
        ("scores-4-1/hunters/c.0", truncate),
        ("scores-4-1/hunters/c.0", lambda path: path.unlink()),
        ("scores-4-1/prey/zarr.json", flip),
        ("scores-4-1/part.json", flip),
        ("scores-4-1/part.json", lambda path: path.unlink()),
        ("scores-4-1", shutil.rmtree),
        ("manifest.json", flip),
        ("manifest.json", lambda path: path.unlink()),
    ],
)
def test_repair_solves_only_what_is_damaged(run, tables, monkeypatch, file, harm):
    stored(BAGH_CHAL)
    sound, solved, solve = contents(tables), [], TierSolver._solve_stage
    harm(only(tables, f"*/{file}"))
    assert f"  {file.split('/')[0]}: " in run("verify", *words(BAGH_CHAL), "--sample", 1, status=1).stderr
    monkeypatch.setattr(TierSolver, "_solve_stage", lambda *a: solved.append(a[1]) or solve(*a))
    assert " again: " in run("verify", *words(BAGH_CHAL), "--repair").stdout
    assert solved == ([] if file == "manifest.json" else [(4, 1)])
    assert contents(tables) == sound


def test_repair_also_mends_what_was_solved_from_a_wrong_value(tables):
    chosen = stored(BAGH_CHAL)
    sound = contents(tables)
    for part in tables.glob("*/scores-*"):
        if part.name not in ("scores-5-0", "scores-4-1"):
            shutil.rmtree(part)
    for index in range(20):
        plant(only(tables, "*/scores-5-0"), "hunters", index, lambda _: -127)
    coupsur.stats(chosen)
    assert len(coupsur.verify(chosen, repair=True)["mended"]) > 1
    assert contents(tables) == sound


def test_the_ledger_of_a_search_has_its_checksums_checked(run, ask, tables):
    game = ("golomb", "-r", "size=5x5")
    value = ask("solve", *game)["value"]
    assert "Only checksums" in run("verify", *game).stdout
    flip(next(tables.glob("*/*/part.json")))
    run("verify", *game, status=1)
    assert "Removed" in run("verify", *game, "--repair").stdout
    assert ask("solve", *game)["value"] == value


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give the GAME"),
        ("nim", "no table"),
        ("nim --sample 0", "at least one"),
        ("--proof f --repair", "checked whole"),
        ("--proof f -r size=3x3", "give the GAME"),
    ],
)
def test_bad_requests(run, arguments, message):
    assert message in run("verify", *arguments.split(), status=2).stderr
