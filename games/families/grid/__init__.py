"""Pieces on a board: the notation and the symmetries that most other families build on."""
