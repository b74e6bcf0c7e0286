"""The value of a small game from its sequence-form linear program, as a check on regret minimisation."""

from itertools import pairwise

from coupsur.games.contract.errors import LimitError
from coupsur.solvers.general.equilibria.sequence_form import SequenceForm
from coupsur.solvers.runtime.clock import paused


def value_of(form: SequenceForm) -> float:
    """The value of the game for the first seat (Koller, Megiddo and von Stengel, 1994).

    The first seat's realisation plan is variable. Each information set of the second seat has a variable too,
    which must be at least what each move there earns. The program minimises the second seat's earnings at the
    root.
    """
    with paused():
        from ortools.linear_solver import pywraplp

    program, (first, second) = pywraplp.Solver.CreateSolver("GLOP"), form.sides
    plan = [program.NumVar(0, 1, "") for _ in range(form.sequences[0])]
    program.Add(plan[0] == 1)
    for parent, (start, stop) in zip(first.parents.tolist(), pairwise(first.firsts.tolist()), strict=True):
        program.Add(program.Sum(plan[start:stop]) == plan[parent])
    columns, payoffs = second.columns.tolist(), second.payoffs.tolist()
    earnings = [
        [payoffs[entry] * plan[columns[entry]] for entry in range(*row)]
        for row in pairwise(second.starts.tolist())
    ]
    choices = zip(second.parents.tolist(), pairwise(second.firsts.tolist()), strict=True)
    for parent, sequences in reversed(list(choices)):
        earnings[parent].append(most := program.NumVar(-program.infinity(), program.infinity(), ""))
        for sequence in range(*sequences):
            program.Add(most >= program.Sum(earnings[sequence]))
    program.Minimize(program.Sum(earnings[0]))
    if program.Solve() != program.OPTIMAL:
        raise LimitError("the linear program of this game could not be solved")
    return -float(program.Objective().Value())
