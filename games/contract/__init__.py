"""What a game gives the solvers: its rules, traits and options, the errors, and the checker of its promises."""
