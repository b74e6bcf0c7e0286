"""Card games in which each player holds a hand. docs/hands.md says what a position records."""
