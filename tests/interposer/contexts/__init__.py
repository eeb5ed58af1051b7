"""Contexts, and the threads that share them."""
