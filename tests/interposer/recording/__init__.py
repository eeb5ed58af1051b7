"""What is read during a run, with audits and without."""
