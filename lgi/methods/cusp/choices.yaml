# What the method's paper leaves open, for the report. docs/settings.md describes each setting.
- open: How the filters differ
  ours: They share their weights, and filter l stops after l hops. A hop sums in the tangent space.
  settings: [filter_hops]
- open: How components are read off the curvatures
  ours: Four k-means clusters of the edges' curvatures. A centre within 0.1 of zero is flat, and H and S get two at most.
  settings: [components, curvature]
- open: The learning rate and its schedule
  ours: A constant rate, with no clipping of the gradient.
  settings: [lr]
