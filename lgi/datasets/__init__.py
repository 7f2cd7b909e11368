"""Fetching, preparing and splitting datasets."""
