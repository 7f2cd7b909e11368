# Training settings: what a dataset's recipe and a study's experiment may set. Defaults are in lgi/settings.py.
type: object
additionalProperties: false
properties:
  protocol: {enum: [cv10, random, official, links, few_labels], description: How the data is split.}
  labels_per_class: {type: integer, minimum: 1, description: Training nodes of each class under few_labels.}
  features: {enum: [raw, row_sum, standardize], description: How input features are scaled.}
  epochs: {type: integer, minimum: 1, maximum: 1000000, description: The most epochs to train.}
  patience: {type: [integer, "null"], minimum: 1, description: Stop after this many epochs without a better one.}
  select_by: {enum: [score, loss], description: The validation figure that picks the epoch.}
  lr: {type: number, exclusiveMinimum: 0, description: Adam's learning rate.}
  weight_decay: {type: number, minimum: 0, description: Adam's L2 penalty.}
  optimizer: {enum: [adam, adamw], description: Whether weight decay joins the gradient or acts on its own.}
  warmup_steps: {type: integer, minimum: 0, description: Steps over which the learning rate rises from nothing.}
  interplay_hops: {type: [integer, "null"], minimum: 1, maximum: 4, description: Also score test nodes in groups by their interplay.}
  symmetrize: {type: boolean, description: Add the reverse of each edge of the input graph.}
  self_loops: {enum: [add, keep, remove], description: What becomes of the input graph's self-loops.}
  batch_size: {type: integer, minimum: 1, description: Target nodes or molecules per step.}
  fanout: {type: integer, minimum: 1, maximum: 1000000, description: The most neighbours sampled per node.}
  hops: {type: integer, minimum: 1, maximum: 3, description: How far a subgraph reaches from its targets.}
  pooling: {enum: [mean, sum, max], description: How a molecule's atoms are pooled.}
  targets: {type: [integer, "null"], minimum: 1, description: How many of the first regression targets are learned.}
  knn_metric: {enum: [euclidean, cosine], description: The distance that a kNN model's graph goes by.}
  jaccard_threshold: {type: number, minimum: 0, maximum: 1, description: The least similarity of a Jaccard model's edges.}
  width: {type: integer, minimum: 4, maximum: 8192, description: The first hidden width; the others follow from it.}
  activation: {enum: [elu, relu, leaky_relu], description: The non-linearity.}
  dropout: {type: number, minimum: 0, exclusiveMaximum: 1, description: Dropout before each diffusion layer.}
  k: {type: integer, minimum: 1, maximum: 1000, description: Edges drawn per node.}
  modules: {type: integer, minimum: 1, maximum: 3, description: dDGM modules in the network.}
  dim: {type: integer, minimum: 1, maximum: 256, description: The dimension of the manifold.}
  dim_counts: {enum: [component, total], description: Whether dim is each component's or is shared among them.}
  hidden_per_dim: {type: [integer, "null"], minimum: 1, maximum: 64, description: The embedding network's hidden units for each dimension of the product.}
  squash: {enum: [none, tanh, sigmoid], description: What bounds the tangent vectors.}
  scale: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, description: Each component's initial scale.}
  scale_euclidean: {type: boolean, description: Whether E has a learned scale.}
  log_temperature: {type: number, description: The initial t of T = exp(t).}
  log_temperature_limit: {type: [number, "null"], exclusiveMinimum: 0, description: Clamp t to plus or minus this.}
  squared: {type: boolean, description: Square the distance in log p.}
  allow_self: {type: boolean, description: Let a node draw itself.}
  detach_input: {type: boolean, description: Keep the graph loss from reaching earlier layers.}
  sample_in_eval: {type: boolean, description: Whether evaluation samples or takes the nearest nodes.}
  edge_direction: {enum: [in, out, both], description: Whether a node hears its draws or they hear it.}
  backend: {enum: [auto, tree, dense, keops, triton], description: The sampler.}
  graph_loss_weight: {type: number, minimum: 0, description: The weight of the graph loss.}
  graph_loss_reduction: {enum: [mean, sum], description: How it is reduced over training nodes and their edges.}
  graph_loss_term: {enum: [log_prob, prob], description: Whether it weights log p or p.}
  reward_beta: {type: number, minimum: 0, maximum: 1, description: The memory of the running reward.}
  selection_samples: {type: integer, minimum: 1, maximum: 1000, description: Graphs averaged when scoring each epoch.}
  eval_samples: {type: integer, minimum: 1, maximum: 1000, description: Graphs averaged for the reported scores.}
  ablation: {type: string, description: The part of a companion method to leave out; lgi/methods.py lists them.}
  backbone: {enum: [paper, plain, residual], description: The network round the layers of PRAT or of a baseline.}
  layers: {type: integer, minimum: 1, maximum: 64, description: Graph layers.}
  heads: {type: integer, minimum: 1, maximum: 64, description: Attention heads.}
  input_dropout: {type: number, minimum: 0, exclusiveMaximum: 1, description: Dropout of the input features.}
  feed_forward: {type: number, exclusiveMinimum: 0, maximum: 16, description: A feed-forward block's width over the network's.}
  metric_start: {enum: [signature, kmeans, identity, absolute, signs, flipped, random], description: Where PRAT's form starts.}
  components: {type: string, description: "CUSP's spaces, as in H16 S16 E16, or auto."}
  curvature: {enum: [exact, bounds], description: How Ollivier-Ricci curvature is found.}
  filter_hops: {type: integer, minimum: 1, maximum: 100, description: The length of the longest PageRank filter.}
  slots: {type: integer, minimum: 1, maximum: 1024, description: Rows of the workspace's memory.}
  parts: {type: [integer, "null"], minimum: 2, description: Train on batches of this many METIS parts in all.}
  parts_per_batch: {type: integer, minimum: 1, description: Parts in one batch.}
  walks: {type: integer, minimum: 1, maximum: 1000, description: Random walks from each node for node2vec.}
  walk_length: {type: integer, minimum: 2, maximum: 10000, description: Their length.}
  walk_dim: {type: integer, minimum: 1, maximum: 1024, description: The width of the node2vec encoding.}
  keep: {type: number, exclusiveMinimum: 0, maximum: 1, description: The share of each graph's edges that GIL keeps.}
  environments: {type: integer, minimum: 2, maximum: 64, description: The clusters that GIL takes as environments.}
  penalty: {type: number, minimum: 0, description: The weight of GIL's gradient variance.}
  spaces: {type: string, description: "The product that LGI starts from, as in EHS, or ricci."}
  steps_per_draw: {type: integer, minimum: 1, maximum: 1000, description: Steps in one epoch of LGI.}
  draw_from: {enum: [all, part], description: Where a node finds its neighbours when LGI trains on parts.}
  neighborhood_weight: {type: number, minimum: 0, description: The weight of keeping the features' nearest neighbours.}
  reward_weight: {type: number, minimum: 0, description: The weight of the draws' rewarded likelihood.}
  simplicity_weight: {type: number, minimum: 0, description: The weight of using few spaces.}
