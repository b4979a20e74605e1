"""`calcvm verify`: check a game program against the reference engine.

A codemaker program holds the secret and scores guesses. `verify_codemaker` plays whole games on it,
checks that the secrets it draws vary, and then plays many pairs of secret and guess in bulk.
A codebreaker program makes the guesses. `verify_breaker` plays it against every secret.

Read the package in this order:

    playing         pressing a game's keys on a plain calculator, and judging each display
    guesses         which guesses a whole game makes
    whole_games     series of games on a codemaker
    second_games    each way in which a game can meet the codes of the game before
    targeted_games  games built to reach every answer, near guesses and a repeated secret
    pairs           which pairs are played, and playing the guesses of one secret in bulk
    failing_pair    replaying and shrinking a pair that failed
    variety         how evenly a program draws its secrets
    progress        the file from which an exhaustive run resumes
    codemaker       a codemaker's whole proof
    codebreaker     a codebreaker's whole proof
    unchecked       what a proof did not check
    summary         the results as text and as JSON
"""
