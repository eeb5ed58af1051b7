"""Joins the state table with the Khronos registry, and writes data and thin wrappers."""
