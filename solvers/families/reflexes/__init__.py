"""The card games that speed decides: of the hand, or in finding words."""
