"""The fixed numbers of the members' forward passes. Saved models rely on them, so a change needs a new format."""

# The score network and its latent graph. Adam moves every number by about its rate, so a speed multiplies those that
# must settle before the encoder overfits, or that have only one step in each epoch.
GATE_SPEED, SCALE_SPEED, DEGREE_SPEED = 4, 10, 4
LEAST_SHARE = 0.02  # of the embedding's variance; a component below it is switched off
FIRST_SHARPNESS = 5.0

# The soft k-NN.
GAIN_SPEED = 3
BIN_SCALE = 0.6
SOFT_LIMIT = 3  # in deviations
EMBEDDING_SCALE, FIRST_VOTE_TEMPERATURE = 0.1, 60.0
VOTERS_PER_K = 3  # A prediction sums over this many times k of the nearest rows, in place of drawing.
LEAST_PROBABILITY = 0.01  # Shared among the classes, so that one which no neighbour has is still possible.

# Diffusion along the input graph.
EDGE_SHARE, EDGE_HOPS = 0.9, 8

BLOCK_ROWS = 8192  # It only bounds the memory.
