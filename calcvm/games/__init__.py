"""Games at the calculator: protocols, drivers, rounds and matches."""
