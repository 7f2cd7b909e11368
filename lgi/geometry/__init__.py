"""Euclidean, hyperbolic and spherical components, and their products."""
