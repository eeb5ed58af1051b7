"""Other CPUs and older C libraries."""
