"""How calls reach the shim, and that the program and its other tools do not notice."""
