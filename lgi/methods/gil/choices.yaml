# What the method's paper leaves open, for the report. docs/settings.md describes each setting.
- open: The backbones, the readout and the share of edges kept
  ours: GINs, with the kept edges weighted by the sigmoid of their scores. Both subgraphs share one encoder.
  settings: [layers, width, pooling, keep]
- open: When environments are inferred
  ours: In every batch.
  settings: [environments, penalty]
