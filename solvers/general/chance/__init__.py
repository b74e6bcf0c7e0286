"""Solvers that give odds: Markov chains, value iteration and simulation."""
