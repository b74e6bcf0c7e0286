"""Card games in which each side plays from a hand."""
