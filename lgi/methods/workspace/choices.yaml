# What the method's paper leaves open, for the report. docs/settings.md describes each setting.
- open: node2vec's p and q
  ours: Both are 1. The walks are fewer and shorter than the authors', with a context of five steps to either side.
  settings: [walks, walk_length, walk_dim]
- open: Which epoch is scored, and the memory in evaluation
  ours: The best on validation, with the memory that it had. Evaluation writes only a copy.
- open: The formula of interplay
  ours: The mean over training nodes of L + 1 less their hop distance, where that is positive.
  settings: [interplay_hops]
