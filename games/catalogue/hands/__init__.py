"""The card games in which each player holds a hand."""
