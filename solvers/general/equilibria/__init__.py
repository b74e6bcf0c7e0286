"""Equilibria of two-sided games with hidden information."""
