"""Counting findings, and getting them safely into the report."""
