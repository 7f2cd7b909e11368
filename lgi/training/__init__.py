"""Training one run, and a job of several."""
