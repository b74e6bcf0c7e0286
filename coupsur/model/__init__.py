"""The games and positions that users hold, how they are loaded, and the limits of a call."""
