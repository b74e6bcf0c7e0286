"""A folder for each family of games that has a solver of its own. `solvers/registry.py` lists them."""
