"""Modules, symbols and stacks."""
