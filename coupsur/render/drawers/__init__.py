"""A drawer for each family of games."""
