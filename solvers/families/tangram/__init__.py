"""Tangram figures, solved as exact covers."""
