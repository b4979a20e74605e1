"""Many cases through a program, against a reference: `compare`, and `verify` for games."""
