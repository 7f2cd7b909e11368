title: The layer LatentConv
keep_networks: false
description: >-
  LatentConv with one set of defaults, against other ways of choosing neighbours in the same network. The study also
  asks whether curvature helps once the task's own gradient trains the graph.
limits:
  - The layer was designed on validation rows of the five tasks and of the hidden sphere, and its place in the GCN on
    those of five of the graphs. A validation row is another fold's test row.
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
  product: {<<: *curved, manifold: HS, dim: 2, label: H × S in four dimensions}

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

comparisons:
  On each task LatentConv is at most a point behind the best peer:
    - title: MNIST as points
      datasets: mnist-points
      <<: &near
        {experiments: sets, first: LatentConv, second: [DeepSets, VirtualNode, FixedKNN, EdgeConv, GravNet, RewardConv], by: -0.01}
    - {title: MNIST among noise, datasets: mnist-points-noisy, <<: *near}
    - {title: Hidden clusters, datasets: hidden-clusters, <<: *near}
    - {title: QM9 from positions, datasets: qm9-positions, <<: *near}
    - {title: QM9 from bonds, datasets: qm9-bonds, <<: *near}
  On average it is three points ahead of each peer:
    - {title: DeepSets, second: DeepSets, <<: &ahead {experiments: sets, first: LatentConv, by: 0.03}}
    - {title: VirtualNode, second: VirtualNode, <<: *ahead}
    - {title: FixedKNN, second: FixedKNN, <<: *ahead}
    - {title: EdgeConv, second: EdgeConv, <<: *ahead}
    - {title: GravNet, second: GravNet, <<: *ahead}
    - {title: RewardConv, second: RewardConv, <<: *ahead}
  Added to a tuned network, it costs at most a point:
    - {title: The MLP, experiments: small graphs, first: MLP-LatentConv, second: MLP, by: -0.01}
    - {title: The GCN, experiments: [graphs, pubmed, cs, physics], first: GCN-LatentConv, second: GCN, by: -0.01}
  The matching curved space beats a flat one of equal dimension:
    - title: S, two dimensions
      experiments: two dimensions
      <<: &round {datasets: [hidden-circle, hidden-sphere], first: "LatentConv, manifold=S", second: &flat "LatentConv, manifold=E"}
    - {title: "S, three dimensions", experiments: three dimensions, <<: *round}
    - {title: "S, four dimensions", experiments: four dimensions, <<: *round}
    - title: H, two dimensions
      experiments: two dimensions
      <<: &branching {datasets: hidden-tree, first: "LatentConv, manifold=H", second: *flat}
    - {title: "H, three dimensions", experiments: three dimensions, <<: *branching}
    - {title: "H, four dimensions", experiments: four dimensions, <<: *branching}

tables:
  table_sets: {title: Sets of points, experiments: sets}
  table_curvature: {title: Curvature at equal dimension, experiments: [two dimensions, three dimensions, four dimensions, product]}
  table_graphs:
    title: Added to a tuned MLP or GCN
    show: differences
    experiments: [[small graphs], [graphs, pubmed, cs, physics]]

figures:
  figure_curves: {title: Training curves, show: curves, experiments: sets}
