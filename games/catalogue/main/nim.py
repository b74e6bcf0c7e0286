import re

from coupsur.games.contract.errors import IllegalMove, InputError, UnreadablePosition, excerpt
from coupsur.games.contract.options import Option, whole_number
from coupsur.games.contract.rules import State
from coupsur.games.equipment.board import letters
from coupsur.games.families.heaps import Heaps
from coupsur.games.families.takeaway import LAST

MOST_ROWS, MOST_COUNTERS = 1000, 10**18
_WIDEST_DRAWN_ROW = 36


def _read_rows(text: str) -> State:
    rows = text.strip().strip(",;").strip()
    if rows[:1] + rows[-1:] in ("[]", "()"):
        rows = rows[1:-1].strip().removesuffix(",").strip()
    if not re.fullmatch(r"[0-9]+(?:(?:\s*[,;/]\s*|\s+|-|\s+-\s+)[0-9]+)*", rows):
        raise InputError("rows are whole numbers, none negative, such as 1 3 5 7 or [1, 3, 5, 7]")
    numbers = re.findall(r"[0-9]+", rows)
    if len(numbers) > MOST_ROWS or any(len(n) > 19 or int(n) > MOST_COUNTERS for n in numbers):
        raise InputError(f"there are at most {MOST_ROWS:,} rows, of at most 10^18 counters each")
    return tuple(map(int, numbers))


class Nim(Heaps):
    """Counters lie in rows. On your turn, take as many as you like from one row. Whoever takes the last
    counter loses.

    A position lists the rows, `1 3 5 7`, and may have any rows, whatever the option `rows` says. A move is
    a row's letter and the number taken: `d3` takes three from the fourth row.
    """

    name = "nim"
    options = (
        Option("rows", "1,3,5,7", "The rows at the start.", read=lambda t: ",".join(map(str, _read_rows(t)))),
        LAST,
        Option(
            "most", None, "The most counters that one move may take.", read=whole_number(1, MOST_COUNTERS)
        ),
    )

    def setup(self) -> None:
        self.arrange(_read_rows(self.settings["rows"]), int(self.settings.get("most", MOST_COUNTERS)))

    def read(self, text: str) -> State:
        try:
            return _read_rows(text)
        except InputError as error:
            raise UnreadablePosition(f"cannot read the position {excerpt(text)}: {error}") from None

    def write(self, state: State) -> str:
        return " ".join(map(str, state))

    def show(self, state: State) -> str:
        margin, digits = len(letters(len(state) - 1)), len(str(max(state)))
        return "\n".join(
            f"{letters(row):<{margin}}  {size:>{digits}}  {'o ' * size if size <= _WIDEST_DRAWN_ROW else ''}".rstrip()
            for row, size in enumerate(state)
        )

    def name_move(self, state: State, child: State) -> str:
        row = next(row for row in range(len(state)) if state[row] != child[row])
        return f"{letters(row)}{state[row] - child[row]}"

    def read_move(self, state: State, text: str) -> State:
        names = [letters(row) for row in range(len(state))]
        move = re.fullmatch(r"([a-z]+)\s*([0-9]{1,30})", text.strip().lower())
        if not any(state):
            reason = "the game is over"
        elif not move or move[1] not in names:
            reason = f"a move is a row, from a to {names[-1]}, then the number taken, such as a1"
        elif not 1 <= (take := int(move[2])) <= self.most:
            reason = f"a move takes at most {self.most}" if take else "a move takes at least one counter"
        elif take > state[row := names.index(move[1])]:
            reason = f"row {move[1]} has {state[row]}"
        else:
            return (*state[:row], state[row] - take, *state[row + 1 :])
        raise IllegalMove(f"illegal move {excerpt(text)} in {self.write(state)}: {reason}")
