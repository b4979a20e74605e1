"""Comparing calculator programs with the reference engine."""
