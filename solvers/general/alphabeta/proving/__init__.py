"""The prover: null-window searches to the end of the game, with a move ordering learnt as they run."""
