"""What games are played with: boards, their symmetries, and pieces."""
