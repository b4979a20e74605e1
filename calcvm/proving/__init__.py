"""A game program against the reference engine: `calcvm verify`.

It offers `verify_codemaker` and `verify_breaker`. Read it in this order: sittings (whole games),
pairs, variety, scoring (a codemaker's proof), guessing (a breaker's), progress, summary.
"""
