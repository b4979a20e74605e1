"""Games at the calculator: rounds, matches, the board and the coach."""
