# What the method's paper leaves open, for the report. docs/settings.md describes each setting.
- open: The activation, and the optimiser on the standard graphs
  ours: ELU and Adam.
  settings: [activation, optimizer]
- open: How the form is kept positive in the pos ablation
  ours: By a softplus.
- open: The Bernoulli rates of the synthetic graphs' features
  ours: One for each class and feature, uniform up to 0.12.
