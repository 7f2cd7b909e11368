"""The paper's network and its gradient as compiled CPU loops. `lgi.nn.network` is the definition that they follow.

A table has a row for each node, padded to whole vectors of lanes. The padding is finite and counts for nothing.
"""
