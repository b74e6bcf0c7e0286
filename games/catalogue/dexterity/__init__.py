"""The games of dexterity, speed and words."""
