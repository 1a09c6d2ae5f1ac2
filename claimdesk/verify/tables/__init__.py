"""Verdicts from tables, by arithmetic alone."""
