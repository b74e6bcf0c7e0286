"""Equilibria, against published values, OpenSpiel, the linear program and a best reply in plain Python."""

import copy
from collections import defaultdict
from functools import cache
from pathlib import Path

import pandas as pd
import pyspiel
import pytest

import coupsur
from coupsur.games.compiling.jit import kernel
from coupsur.games.contract.moves import branches
from coupsur.games.contract.rules import observation
from coupsur.model.limits import start_run
from coupsur.solvers.general.equilibria.linear_program import value_of
from coupsur.solvers.general.equilibria.solver import Equilibrium
from coupsur.solvers.odds_contract import Sampling

EXAMPLES = Path(__file__).parents[2] / "examples"
KUHN, LEDUC = EXAMPLES / "kuhn_poker.py", EXAMPLES / "leduc_poker.py"
BIDDING = Path(__file__).with_name("bidding.py")
PUBLISHED = [(KUHN, -1 / 18, 12, 11 / 12), (LEDUC, -0.085606424078, 936, 4.747222222)]


def equilibrium(name, target=None, root=None, repeats_draw=False, **options):
    rules, sampling = coupsur.game(name, **options).definition, Sampling(exploitability=target)
    return Equilibrium(rules, root or rules.start, start_run({}), sampling, repeats_draw=repeats_draw)


solved = cache(equilibrium)


def best_reply(rules, table, seat):
    """What a seat can earn against the other's table. It follows all the positions that it cannot tell apart."""
    chances = {(row.history, row.position, row.move): row.probability for row in table.itertuples()}

    def seen(state, by):
        return rules.write(observation(rules, state, by))

    def after(history, step):
        return f"{history} > {step}" if history else step

    def earnings(possible):
        total, alike = 0, defaultdict(list)
        for state, history, weight in possible:
            if rules.children(state):
                alike[seen(state, seat)].append((state, history, weight))
            else:
                total += weight * rules.result(state) * (1 if state[0] == seat else -1)
        for group in alike.values():
            following = defaultdict(list)
            for state, history, weight in group:
                view = seen(state, 1 - seat)
                for name, child, chance in branches(rules, state):
                    step = view
                    if state[0] == 1 - seat:
                        chance, step = chances[history, view, name], f"{view} [{name}]"
                    if chance != 0:
                        choice = name if state[0] == seat else None
                        following[choice].append((child, after(history, step), weight * (chance or 1)))
            total += max(map(earnings, following.values()))
        return total

    return earnings([(rules.start, "", 1)])


@pytest.mark.parametrize(("name", "value", "sets", "uniform"), PUBLISHED)
def test_poker_has_its_published_figures(name, value, sets, uniform):
    solver = solved(name)
    outlook = solver.outlook(solver.root)
    assert (outlook.basis, solver.information_sets) == ("exact", sets)
    assert abs(outlook.margins[0] - value) <= outlook.error + 1e-12
    assert sum(solver.form.gains(solver.form.uniform())) == pytest.approx(uniform, abs=1e-9)
    assert value_of(solver.form) == pytest.approx(value, abs=1e-8)


def test_the_example_is_openspiels_leduc_poker():
    solver = solved(LEDUC)
    rules, leaves = solver.rules, 0
    waiting = [(rules.start, pyspiel.load_game("leduc_poker").new_initial_state())]
    for ours, theirs in waiting:
        moves = branches(rules, ours)
        if theirs.is_terminal():
            assert (moves, solver.outlook(ours).margins.tolist()) == ([], theirs.returns())
            leaves += 1
        elif theirs.is_chance_node():
            cards = [("JQK"[card // 2] + "SH"[card % 2], chance) for card, chance in theirs.chance_outcomes()]
            assert [(move.name, move.chance) for move in moves] == cards
        else:
            names = [theirs.action_to_string(action).lower() for action in theirs.legal_actions()]
            assert [move.name.replace("check", "call") for move in moves] == names
            assert ours[0] == theirs.current_player()
        waiting += zip((move.child for move in moves), map(theirs.child, theirs.legal_actions()), strict=True)
    assert leaves == 5520


@pytest.mark.parametrize("target", [0.05, None])
def test_a_plain_best_reply_to_the_tables_finds_the_same_exploitability(target):
    """The game has uneven chances, forced moves, and positions that forget how they came about."""
    tables = [coupsur.strategy(BIDDING, side, exploitability=target) for side in ("first", "second")]
    rules, found = coupsur.game(BIDDING).definition, coupsur.solve(BIDDING, exploitability=target)
    most, least = best_reply(rules, tables[1], 0), -best_reply(rules, tables[0], 1)
    assert found.exploitability == pytest.approx((most - least) / 2, abs=1e-12)
    assert found.exploitability <= (target or 1e-9)
    assert found.basis == tables[0].attrs["basis"] == ("search" if target else "exact")
    value = value_of(solved(BIDDING).form)
    assert least - 1e-9 <= value <= most + 1e-9
    assert abs(found.advantage - value) <= found.error_bound + 1e-9


def test_kuhns_strategy_is_one_of_those_that_he_found():
    first, second = (
        coupsur.strategy(KUHN, side).set_index(["position", "move"]).probability
        for side in ("first", "second")
    )
    bluff = first["J ?? -", "bet"]
    plays = [first["K ?? -", "bet"], first["Q ?? -", "bet"], first["Q ?? check-bet", "call"]]
    assert plays == pytest.approx([3 * bluff, 0, bluff + 1 / 3], abs=1e-9)
    replies = [second["?? J check", "bet"], second["?? Q bet", "call"], second["?? K bet", "call"]]
    assert replies == pytest.approx([1 / 3, 1 / 3, 1], abs=1e-9)


def test_an_answer_comes_from_what_the_mover_sees(ask):
    """A queen that faces a bet meets a king three times in four, so calling loses as much as folding."""
    answers = [ask("analyse", KUHN, f"Q {card} check-bet") for card in "JK"]
    for answer in answers:
        worths = {row["move"]: (row["margin"], row["chance"]) for row in answer["moves"]}
        assert worths == {"call": pytest.approx((-1, 1 / 4)), "fold": pytest.approx((-1, 0))}
    assert (answers[0]["mix"], answers[0]["win"]) == (answers[1]["mix"], answers[1]["win"])
    solver = solved(KUHN)
    blanked = observation(solver.rules, solver.rules.read("Q K check-bet"), 0)
    assert solver.mix(blanked).tolist() == list(answers[0]["mix"].values())
    after = solver.outlooks_after(blanked, solver.rules.children(blanked))
    assert [outlook.ends[0] for outlook in after] == pytest.approx([0, 1 / 4])


def test_the_length_follows_from_the_strategy():
    """After the deal, a game has a third move only where a check meets a bet: always a king's, and a jack's third."""
    found, table = coupsur.solve(KUHN), coupsur.strategy(KUHN).set_index(["position", "move"]).probability
    longer = (table["J ?? -", "check"] + 4 / 3 + table["K ?? -", "check"] / 3) / 6
    assert found.lengths().chance.tolist() == pytest.approx([0, 0, 0, 1 - longer, longer])
    assert found.expected_turns == pytest.approx(3 + longer)


def test_a_review_judges_a_choice_by_what_the_player_knew(ask):
    folded = ask("review", KUHN, "KJ", "check", "bet", "fold")["moves"]
    assert [row["better"] for row in folded] == [None, None, None, "call"]
    unlucky = ask("review", KUHN, "QK", "check", "bet", "call")["moves"]
    assert not any(row["mistake"] for row in unlucky)


def test_a_move_that_is_never_played_is_valued_with_the_best_play_after_it():
    """A queen that bets wins 1 from a jack and loses 2 to a king."""
    moves = coupsur.solve(KUHN, "Q J -").analyse().set_index("move")
    assert moves.margin.to_dict() == pytest.approx({"check": -1 / 3, "bet": -1 / 2})
    assert moves.mix.to_dict() == {"check": 1, "bet": 0}


def test_the_computer_remembers_what_the_position_forgets():
    solver = solved(BIDDING, cards=4, target=1e-3)
    rules, table = solver.rules, pd.DataFrame(solver.strategy_columns(1)[0])
    rows = table.groupby(["history", "position"], sort=False).probability.agg(list)
    differences = 0
    for seed in range(12):
        match, steps = coupsur.Match(coupsur.game(BIDDING, cards=4), seed=seed), []
        match.analyst.solver = solver
        while not match.is_over:
            state = match.position.state
            seen = rules.write(observation(rules, state, 1))
            if state[0] == 1:
                recalled = solver.recalling([position.state for position in match.positions]).mix(state)
                assert recalled == pytest.approx(rows[" > ".join(steps), seen], abs=1e-9)
                differences += recalled != pytest.approx(solver.mix(state), abs=1e-3)
            move = match.reply()
            steps.append(f"{seen} [{move}]" if state[0] == 1 else seen)
    assert differences


def test_other_kernels_and_another_root_can_be_given():
    """Face up, the higher card wins the ante and no more."""
    rules = copy.copy(coupsur.game(KUHN).definition)
    rules.observe = kernel(lambda data, position, seat: None)
    face_up = Equilibrium(rules, rules.start, start_run({}), Sampling())
    assert (face_up.information_sets, face_up.outlook(rules.start).margins[0]) == (24, pytest.approx(0))
    for text, margin in (("K J -", 1), ("J Q -", -1)):
        solver = Equilibrium(rules, rules.read(text), start_run({}), Sampling())
        assert solver.outlook(solver.root).margins[0] == pytest.approx(margin)
        assert not solver.covers(rules.read("Q K -"))


def test_a_tree_that_cannot_fit_is_refused_with_its_size(ask, run):
    """Twelve cards give 2^12 (12!)^2 leaves, and four times as many nodes: 4 * 10^21."""
    large = (BIDDING, "-r", "cards=12")
    assert "about 10^22 nodes" in run("odds", *large, "--method", "exact", status=3).stderr
    assert "about 10^22 nodes" in run("strategy", *large, status=3).stderr
    assert "about 10^22 nodes" in run("convert", *large, "--to", "efg", status=3).stderr
    assert (
        "fit in"
        in run("solve", BIDDING, "-r", "cards=6", "--method", "exact", "--memory", "64MiB", status=3).stderr
    )
    found = ask("review", *large, "prize1")
    assert (found["basis"], found["policy"]) == ("estimate", ["random"] * 2)


def test_a_position_that_comes_again_is_refused_or_drawn():
    """With two cards, each tie is an endless game. Bids that differ give each side one prize."""
    game = coupsur.game(BIDDING, cards=2, tie="again")
    with pytest.raises(coupsur.LimitError, match="can come again"):
        coupsur.solve(game, method="exact")
    solver = equilibrium(BIDDING, repeats_draw=True, cards=2, tie="again")
    outlook = solver.outlook(solver.root)
    assert outlook.ends.sum() == pytest.approx(1)
    assert outlook.ends[3] > 0
    assert outlook.ends[0] - outlook.ends[1] == pytest.approx(value_of(solver.form), abs=1e-9)


def test_where_there_is_no_equilibrium_solve_simulates_and_says_why(monkeypatch):
    monkeypatch.setattr("coupsur.solvers.general.chance.simulation._USUAL_GAMES", 100)
    assert "can come again" in coupsur.solve(coupsur.game(BIDDING, tie="again")).to_dict()["reason"]
    assert "no play leads" in coupsur.solve(BIDDING, "0 7 7 0 2 60").to_dict()["reason"]


def test_odds_simulates_unless_it_is_asked_to_be_exact(ask):
    assert ask("odds", KUHN, "--games", 10)["method"] == "simulation"
    assert ask("odds", KUHN, "--method", "exact")["margin"] == pytest.approx(-1 / 18, abs=1e-9)


def test_a_time_limit_gives_the_best_strategy_so_far():
    solver = equilibrium(LEDUC)
    solver.run.seconds = 1e-9
    outlook = solver.outlook(solver.root)
    assert (outlook.basis, "time limit" in solver.facts(solver.root)["note"]) == ("search", True)
    assert abs(outlook.margins[0] + 0.085606424078) <= outlook.error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("solve", KUHN, "--exploitability", "0"), "a number from 1e-12 up"),
        (("analyse", KUHN, "--exploitability", "nan"), "a number from 1e-12 up"),
        (("solve", KUHN, "--exploitability", "1", "--method", "simulate"), "does not go with"),
        (("strategy", "nim", "--exploitability", "1"), "two sides with hidden information"),
        (("strategy", KUHN, "K J -"), "from the start"),
        (("solve", BIDDING, "0 7 7 0 2 60", "--method", "exact"), "no play leads"),
        (("convert", "nim", "--to", "efg"), "cannot be written as .efg"),
    ],
)
def test_bad_input_is_named(run, arguments, message):
    assert message in run(*arguments, status=2).stderr


def test_a_strategy_is_written_in_every_format(ask, tmp_path):
    table = coupsur.strategy(KUHN, "second")
    readers = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel}
    for ending, read in (readers | {"jsonl": lambda path: pd.read_json(path, lines=True)}).items():
        path = tmp_path / f"s.{ending}"
        assert ask("strategy", KUHN, "--side", "second", "--out", path)["rows"] == 12
        written = read(path)
        assert written.position.tolist() == table.position.tolist()
        assert written.probability.tolist() == pytest.approx(table.probability.tolist())
    coupsur.export_strategy(KUHN, page := tmp_path / "s.html", "second", lang="fr")
    assert (page.read_text("utf-8").count("<small>"), page.read_text("utf-8").count("33,3")) == (6, 2)


@pytest.mark.parametrize(("name", "value", "sets", "uniform"), PUBLISHED)
def test_openspiel_loads_the_tree_and_finds_the_same_value(name, value, sets, uniform, run, tmp_path):
    run("convert", name, "--out", path := tmp_path / "game.efg")
    game = pyspiel.load_efg_game(path.read_text())
    even = pyspiel.UniformRandomPolicy(game)
    assert len(even.policy_table()) == sets
    assert pyspiel.nash_conv(game, even) == pytest.approx(uniform, abs=1e-8)
    learner = pyspiel.CFRPlusSolver(game)
    for _ in range(100):
        learner.evaluate_and_update_policy()
    policy = learner.average_policy()
    found = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    assert found == pytest.approx(value, abs=2e-3)


def test_no_name_can_break_out_of_its_string(monkeypatch):
    game = coupsur.game(BIDDING, cards=2)
    plain = pyspiel.load_efg_game(coupsur.convert(game, "efg"))
    monkeypatch.setattr(
        game.definition, "name_children", lambda _, children: ['a" } 0\nt "\\'] * len(children)
    )
    odd = pyspiel.load_efg_game(coupsur.convert(game, "efg"))
    gaps = [pyspiel.nash_conv(its, pyspiel.UniformRandomPolicy(its)) for its in (plain, odd)]
    form = equilibrium(BIDDING, cards=2).form
    assert gaps == pytest.approx([sum(form.gains(form.uniform()))] * 2)


def test_a_family_may_supply_the_tree(monkeypatch):
    rules = coupsur.game(BIDDING, cards=2, tie="again").definition
    own = {"tree_game": lambda *_: (rules, rules.start, True)}
    monkeypatch.setattr("coupsur.analysis.conversions.family_function", lambda _, name: own[name])
    assert coupsur.convert(KUHN, "efg").startswith('EFG 2 R "bidding"')
