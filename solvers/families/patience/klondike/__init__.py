"""Klondike. docs/games/klondike.md justifies each rule by which the search prunes moves."""
