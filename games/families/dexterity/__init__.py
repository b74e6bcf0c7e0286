"""Games whose odds come from a model of the players: aiming, flicking, reflexes and guessing."""
