"""Solvers of one deal with every card face up, which bridge calls double dummy."""
