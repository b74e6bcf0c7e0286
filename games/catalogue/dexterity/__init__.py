"""The games of hand, speed and words."""
