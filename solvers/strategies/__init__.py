"""Whole strategies, worked out and replayed in arrays, however many positions they have."""
