"""The questions that span many answers: batches, reviews, sweeps, puzzles and checks."""
