"""The .calc language: grammar, spellings, a program in symbolic form, its bytes, warnings."""
