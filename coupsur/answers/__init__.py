"""The answer for one position, and a match that is played move by move."""
