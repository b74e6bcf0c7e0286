"""The dice and race games."""
