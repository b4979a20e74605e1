"""`calcvm verify`: check a game program against the reference engine.

A codemaker program holds the secret and scores guesses. `verify_codemaker` plays whole games on it,
checks that the secrets it draws vary, and then plays many pairs of secret and guess in bulk.
A codebreaker program makes the guesses. `verify_breaker` plays it against every secret.

Read the package in this order:

    whole_games  scripted and seeded games on a codemaker, and shrinking a failing pair
    pairs        which pairs are played, and playing the guesses of one secret in bulk
    variety      how evenly a program draws its secrets
    progress     the file from which an exhaustive run resumes
    codemaker    a codemaker's whole proof
    codebreaker  a codebreaker's whole proof
    summary      the results as text and as JSON
"""
