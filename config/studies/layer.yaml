title: The layer LatentConv
keep_networks: false
description: >-
  LatentConv with one set of defaults, against other ways of choosing neighbours in the same network. The study also
  asks whether curvature helps once the task's own gradient trains the graph.
limits:
  - The layer was designed on validation rows of the five tasks and of the hidden sphere. A validation row is another
    fold's test row.
  - The network is small and trains for 15 epochs, so no score is a task's state of the art. The only tuning on sets is
    each fold's choice between two learning rates.
  - The sets have 3 to 64 points. The coordinates that are hidden among noise columns are mixed in linearly.
  - On PubMed, CS and Physics there are three folds, and the settings are those of Luo et al.

experiments:
  sets:
    datasets: [mnist-points, mnist-points-noisy, hidden-clusters, qm9-positions, qm9-bonds]
    models: [LatentConv, DeepSets, VirtualNode, FixedKNN, EdgeConv, GravNet, RewardConv]
    seeds: 5
    lr: [3.0e-3, 1.0e-2]
    choose: lr

  two dimensions:
    <<: &curved {datasets: [hidden-circle, hidden-sphere, hidden-tree], models: LatentConv, seeds: 5, lr: 1.0e-2}
    manifold: [E, H, S]
    dim: 2
  three dimensions: {<<: *curved, manifold: [E, H, S], dim: 3}
  four dimensions: {<<: *curved, manifold: [E, H, S], dim: 4}
  product: {<<: *curved, manifold: HS, dim: 2}

  small graphs:
    datasets: [texas, wisconsin]
    <<:
      - &strong {backbone: skip, activation: relu, weight_decay: 5.0e-4, patience: 200}
      - &searched {width: [64, 256], dropout: [0.3, 0.7], lr: 1.0e-2, choose: [width, dropout]}
    models: [MLP, MLP-LatentConv]
  graphs:
    <<: [*strong, *searched, &gcns {models: [GCN, GCN-LatentConv], symmetrize: true}]
    datasets: [squirrel, chameleon, cora, citeseer]
  pubmed: {<<: [*strong, *gcns], datasets: pubmed, seeds: 3, width: 256, dropout: 0.7, lr: 5.0e-3}
  cs: {<<: [*strong, *gcns, &coauthor {seeds: 3, features: row_sum, dropout: 0.3, lr: 1.0e-3}], datasets: cs, width: 512}
  physics: {<<: [*strong, *gcns, *coauthor], datasets: physics, width: 64}

tables:
  table_sets: {title: Sets of points, experiments: sets}
  table_curvature: {title: Curvature at equal dimension, experiments: [two dimensions, three dimensions, four dimensions, product]}
  table_graphs:
    title: Added to a tuned MLP or GCN
    show: differences
    experiments: [[small graphs], [graphs, pubmed, cs, physics]]

figures:
  figure_curves: {title: Training curves, show: curves, experiments: sets}
