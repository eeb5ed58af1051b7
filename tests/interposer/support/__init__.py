"""The shim's variables and its log."""
