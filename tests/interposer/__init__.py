"""End-to-end tests of libglstatewatch.so, which run the programs of tests/programs on Mesa."""
