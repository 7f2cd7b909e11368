"""The `lgi` command."""
