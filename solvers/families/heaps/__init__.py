"""Heaps of counters, solved by theory."""
