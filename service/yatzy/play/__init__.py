"""What players ask of an `Engine`: advice, turns, simulations, reviews and dice."""
