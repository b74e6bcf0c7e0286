"""Proofs of a game's value: strategies that the rules alone can check. docs/proofs.md has the format."""
