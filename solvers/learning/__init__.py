"""Strategies short enough to learn: a rule in a few steps, and a few diagrams."""
