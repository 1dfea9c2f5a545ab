"""What players ask of the engine: advice, turns, simulations, reviews and dice."""
