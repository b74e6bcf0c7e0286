"""The other board games."""
