"""The wording of the answer for a deal in which nobody chooses."""

SENTENCES: dict[str, str] = {}


def written_line(moves: list[str], facts: dict[str, object]) -> list[str]:
    """Every move has the same name, so the line is written as that name and a count."""
    if facts["period"]:
        return [f"{moves[0]}, without end"]
    return [f"{moves[0]}, {facts['remoteness'] or len(moves):,} times"] if len(moves) > 1 else moves
