"""Packing puzzles, solved as exact covers."""
