"""The solvers that need only the contract, and so serve any game."""
