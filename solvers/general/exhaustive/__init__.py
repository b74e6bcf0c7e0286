"""The general exhaustive solver: retrograde analysis of every position that can follow the given ones."""
