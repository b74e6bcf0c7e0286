"""The contract between games and solvers: rules, traits, options, errors, and the checker of a game."""
