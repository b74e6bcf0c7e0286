"""The games that are answered under a model of their players: aiming, flicking, reflexes and guessing."""
