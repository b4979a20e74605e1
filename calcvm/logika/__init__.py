"""The reference engine: rules and solvers. It knows nothing of the calculator."""
