"""Analyses that involve many positions: batches, reviews, sweeps, puzzles and checks."""
