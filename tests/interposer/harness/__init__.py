"""What the tests share: running a program under the shim, and saying what it must find."""
