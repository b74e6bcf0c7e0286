"""The tier solver, against the general solver and against figures from outside."""

from contextlib import suppress

import numpy as np
import pytest

import coupsur
from coupsur.model.limits import start_run
from coupsur.solvers.families.hunt import codes, cycles, saving, sweeps
from coupsur.solvers.general import solver as general
from coupsur.solvers.selection import table_for
from coupsur.solvers.storage.store import Part
from tests import reference

SMALL = [
    ("bagh-chal", {"size": "3x3", "goats": 4, "captures": 2}),
    ("bagh-chal", {"size": "3x4", "goats": 7, "captures": 3}),
    ("bagh-chal", {"board": "B..._/...../...B.", "goats": 8, "captures": 3}),
    ("au-coin", {"board": ".B../W..W/WWWW/WWWW"}),
    ("au-coin", {"board": "_.B._/W...W/WWWWW/_WWW_", "diagonals": "lines"}),
]


def everything(rules):
    return np.concatenate([rules.unrank(tier, np.arange(rules.tier_size(tier))) for tier in rules.tiers()])


def assert_equal_to_the_general_solver(name, options, **limits):
    rules = coupsur.game(name, **options).definition
    ours, truth = table_for(rules, None, start_run(limits)), general.table(rules, None, start_run({}))
    read = np.sign if limits.get("values_only") else np.asarray
    assert np.array_equal(read(ours.probe(everything(rules))), read(truth.probe(everything(rules))))
    fields = 4 if limits.get("values_only") else 5
    assert {count[:fields] for count in ours.census()} <= {count[:fields] for count in truth.census()}
    assert len(ours.census()) == len(rules.tiers())


@pytest.mark.parametrize("values_only", [False, True])
@pytest.mark.parametrize(("name", "options"), SMALL)
def test_every_position_of_small_boards(name, options, values_only):
    assert_equal_to_the_general_solver(name, options, values_only=values_only)


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize(("name", "options"), SMALL[2:])
def test_un_moves_and_sweeps_each_suffice_with_blocks_cut_small(monkeypatch, name, options, dense):
    monkeypatch.setattr(cycles.Pace, "favours_sweep", lambda *_: dense)
    monkeypatch.setattr(sweeps, "_SPAN", 700)
    assert_equal_to_the_general_solver(name, options, threads=3)


@pytest.mark.parametrize(("name", "options"), SMALL[1:4])
def test_plans_are_made_again_when_their_room_is_full(monkeypatch, name, options):
    monkeypatch.setattr(sweeps, "_MOST_PLAN_BYTES", 0)
    assert_equal_to_the_general_solver(name, options)


@pytest.mark.parametrize(("plies", "values_only"), [(4, False), (6, False), (4, True)])
def test_wins_too_long_for_a_byte_take_several_epochs(monkeypatch, plies, values_only):
    monkeypatch.setattr(codes, "MOST_PLIES", plies)
    game = coupsur.game("au-coin", **(options := {"board": ".B../W..W/WWW./WW.."}))
    assert coupsur.stats(game, "whites <= 5")["longest"].max() > plies
    assert_equal_to_the_general_solver("au-coin", options, values_only=values_only)
    assert coupsur.verify(game)["ok"]


def test_such_wins_are_refused_while_prey_are_dropped_but_their_values_are_found(monkeypatch):
    monkeypatch.setattr(codes, "MOST_PLIES", 4)
    name, options = SMALL[0]
    with pytest.raises(coupsur.LimitError, match="--values-only"):
        coupsur.stats(coupsur.game(name, **options))
    assert_equal_to_the_general_solver(name, options, values_only=True)


def assert_agrees(name, where, **limits):
    rows = reference.rows("au_coin_tiers" if name == "au-coin" else "bagh_chal_tiers")
    columns = [key for key in rows[0] if key != "longest" or not limits.get("values_only")]
    ours = coupsur.stats(name, where, **limits)[columns].to_dict("records")
    assert ours
    assert all(row in [{key: theirs[key] for key in columns} for theirs in rows] for row in ours)
    return len(ours)


def test_au_coin_up_to_seven_whites():
    assert assert_agrees("au-coin", "whites <= 7") == 8
    rows = [row for row in reference.rows("au_coin_positions") if row["position"].count("W") <= 7]
    assert [coupsur.solve("au-coin", row["position"]).value for row in rows[::4]] == [
        row["value"] for row in rows[::4]
    ]


def test_the_sliding_phase_of_bagh_chal():
    assert assert_agrees("bagh-chal", "placed == 20") == 10
    for row in reference.rows("bagh_chal_positions"):
        solution = coupsur.solve("bagh-chal", row["position"])
        assert (solution.value, solution.remoteness) == (row["value"], row["remoteness"])
    longest = coupsur.stats("bagh-chal", "placed == 20").nlargest(1, "longest").iloc[0]
    line = coupsur.solve("bagh-chal", longest.longest_at)
    assert len(line.line) == longest.longest == 137
    assert line.position.play(*line.line).is_over


def test_the_sliding_phase_has_as_many_classes_as_lim_and_nievergelt_count():
    """By Burnside's lemma, over the family's own symmetries."""
    rules, fixed = coupsur.game("bagh-chal").definition, 0
    for symmetry in rules.symmetries:
        ways = np.zeros((5, 21), np.int64)  # by bears and goats
        ways[0, 0] = 1
        for size in map(len, {frozenset(orbit(symmetry, cell)) for cell in range(25)}):
            before = ways.copy()
            ways[size:] += before[: 5 - size]
            ways[:, size:] += before[:, : 21 - size]
        fixed += ways[4, 16:].sum()
    assert 2 * fixed // 8 == 88_260_972


def orbit(symmetry, cell):
    for _ in range(4):
        yield (cell := symmetry[cell])


@pytest.mark.long
def test_every_reference_row_and_both_starts():
    assert assert_agrees("bagh-chal", "placed >= 17") == 40
    assert assert_agrees("au-coin", "whites <= 12") == 18
    for row in reference.rows("au_coin_positions"):
        assert coupsur.solve("au-coin", row["position"]).value == row["value"]
    assert coupsur.solve("bagh-chal").value == "draw"
    assert coupsur.solve("ours-et-chevres").winner == "bears"


def test_an_endgame_solves_only_the_tiers_below_it(tables):
    coupsur.solve("au-coin", "B../.../W.W.W../W.....W/......./.../... w")
    assert sorted(part.name for part in tables.glob("*/scores-*")) == ["scores-4-0", "scores-5-0"]


@pytest.mark.parametrize("values_only", [False, True])
@pytest.mark.parametrize(("name", "options"), [SMALL[1], SMALL[3]])
def test_a_stopped_solve_goes_on_from_the_stored_tiers(monkeypatch, name, options, values_only):
    saved, new_part = [], saving.Saver.new_part

    def save_three_then_stop(saver, stage, **options):
        if len(saved) % 4 == 3:
            saved.append(None)
            raise KeyboardInterrupt
        saved.append(stage)
        return new_part(saver, stage, **options)

    monkeypatch.setattr(saving.Saver, "new_part", save_three_then_stop)
    for _ in range(20):
        with suppress(KeyboardInterrupt):
            coupsur.stats(coupsur.game(name, **options), values_only=values_only)
    assert None in saved
    assert len(set(filter(None, saved))) == len(list(filter(None, saved)))
    assert_equal_to_the_general_solver(name, options, values_only=values_only)


@pytest.mark.parametrize(("name", "options"), [SMALL[1], SMALL[3]])
def test_with_little_memory_it_works_from_disk(monkeypatch, name, options):
    monkeypatch.setattr("coupsur.solvers.runtime.workspace.RESERVE", 1 << 40)
    assert_equal_to_the_general_solver(name, options)


def test_a_probe_reads_one_chunk(monkeypatch):
    coupsur.stats("au-coin", "whites <= 6")
    rules, read, keys = coupsur.game("au-coin").definition, Part.read, []
    monkeypatch.setattr(Part, "read", lambda part, key: keys.append(key) or read(part, key))
    table_for(rules, [(6, "white")], start_run({})).probe(rules.unrank((6, "white"), np.array([20_000_000])))
    assert len([key for key in keys if "/c." in key]) == 1


def test_the_two_readings_of_repetition_share_a_table():
    options = SMALL[1][1]
    draws, book = (coupsur.stats(coupsur.game(name, **options)) for name in ("bagh-chal", "ours-et-chevres"))
    assert len(coupsur.tables()) == 1
    assert book.win.equals(draws.win + draws.draw * (draws.to_move == "bears"))
    assert book.draw.sum() == 0
    drawn = coupsur.table(coupsur.game("bagh-chal", **options), "value == 'draw'", sample=5)
    for position in drawn.position:
        solution = coupsur.solve(coupsur.game("ours-et-chevres", **options), position)
        assert (solution.winner, solution.remoteness) == ("bears", None)
    assert len(coupsur.remove_tables("ours-et-chevres")) == 1


@pytest.mark.parametrize(
    ("endless", "winner"), [("draw", None), ("white-loses", "blue"), ("blue-loses", "white")]
)
def test_endless_play_in_au_coin(endless, winner):
    position = reference.rows("au_coin_positions")[0]["position"]
    assert coupsur.solve(coupsur.game("au-coin", endless=endless), position).winner == winner


def test_drawing_moves_are_ranked_by_the_replies_that_lose():
    solution = coupsur.solve("au-coin", "__WB.__/__...__/.W..W../...W.../..W..../__...__/__...__ b")
    draws = solution.analyse().query("value == 'draw'")
    for row in draws.itertuples():
        assert (
            row.losing_replies == (solution.analyse(solution.position.play(row.move)).value == "loss").sum()
        )
    assert draws.losing_replies.is_monotonic_decreasing
    assert draws.losing_replies.nunique() > 1
    assert solution.best_move == draws.move.iloc[0]


def test_values_only_says_that_its_line_may_not_make_progress(ask):
    answer = ask("solve", "au-coin", reference.rows("au_coin_positions")[1]["position"], "--values-only")
    assert (answer["value"], answer["remoteness"]) == ("win", None)
    assert "progress" in answer["note"]


def test_a_long_solve_is_announced_and_one_too_large_is_refused(run):
    result = run("solve", "bagh-chal", "--time", "0.05", status=3)
    assert all(word in result.stderr for word in ("roughly", "memory", "disk"))
    assert "of disk" in run("solve", "bagh-chal", "-r", "size=6x6", status=3).stderr
