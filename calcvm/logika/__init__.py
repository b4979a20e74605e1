"""The reference engine for Logika and its relatives. It knows nothing of the calculator.

Read it in this order:

- rules: the games, and the scoring of one guess, in plain Python;
- codes: all the codes of a game as numpy arrays, to score them in bulk;
- solver: choosing the next guess, and finding answers that contradict each other.

numpy takes a moment to load, so a game imports `codes` and `solver` only when it needs them.
"""
