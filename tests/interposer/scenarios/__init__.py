"""Whole programs, each with exactly the findings that it should give."""
