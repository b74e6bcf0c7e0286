"""The main games, which have solvers of their own."""
