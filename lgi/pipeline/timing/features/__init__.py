"""The benchmark: every feature, through the interface that users call. `catalogue` lists them, and imports no torch."""
