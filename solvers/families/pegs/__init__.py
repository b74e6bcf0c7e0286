"""Peg games, solved level by level."""
