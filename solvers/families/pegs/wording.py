"""The wording of the answers for a peg game."""

SENTENCES = {
    "fewest_moves": "Fewest moves: {}, a run of jumps by one peg being one move.",
    "fewest_pegs": "Fewest pegs that can be left: {}",
    "fewest_pegs_found": "Fewest pegs found: {}. That is not proven to be the least; --fewest-pegs settles it.",
}


def written_line(jumps: list[str], facts: dict[str, object]) -> list[str]:
    """Where moves are counted, join the jumps of one peg: d2xd4 d4xf4 is d2xd4xf4."""
    if "fewest_moves" not in facts:
        return jumps
    moves: list[str] = []
    for jump in jumps:
        origin, landing = jump.split("x")
        if moves and moves[-1].endswith(f"x{origin}"):
            moves[-1] += f"x{landing}"
        else:
            moves.append(jump)
    return moves
