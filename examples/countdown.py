import coupsur


class Countdown(coupsur.Rules):
    """Take one, two or three counters from the pile. Whoever cannot move has lost."""

    name = "countdown"
    start: coupsur.State = (21,)  # one word: the counters that are left

    @staticmethod
    def moves(data, position, out):
        count = min(position[0], 3)
        for move in range(count):
            out[move, 0] = position[0] - move - 1
        return count

    def name_move(self, state: coupsur.State, child: coupsur.State) -> str:
        return f"take{state[0] - child[0]}"

    def write(self, state: coupsur.State) -> str:
        return str(state[0])

    def read(self, text: str) -> coupsur.State:
        if not text.strip().isdecimal() or int(text) > 1000:
            raise coupsur.UnreadablePosition("a position is a number of counters, up to 1000")
        return (int(text),)
