title: Quickstart
description: >-
  Does a learned graph help where the data has none? This short tour compares graphs that are learned in Euclidean,
  hyperbolic and spherical space with an MLP, first with plenty of labels and then with few. It also finds the geometry
  of the data, and times the drawing of a graph. All of its data ships with scikit-learn.
limits:
  - Five folds and short training can show only large differences. The study called laptop tests the paper's claims.
  - No model is tuned.
experiments:
  pointclouds:
    datasets: [digits, breast-cancer]
    models: [MLP, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS]
    seeds: 5
    epochs: 300
  flat control:
    datasets: [digits, breast-cancer]
    models: GCN-dDGM*-E
    dim: 12
    label: as wide as EHS
    seeds: 5
    epochs: 300
  few labels:
    datasets: digits-few
    models: [MLP, GCN-dDGM*-EHS, GCN-kNN, Laplace]
    seeds: 5
    epochs: 100
tables:
  table1: {title: With plenty of labels, experiments: [pointclouds, flat control]}
  table2: {title: With few labels, experiments: few labels}
figures:
  figure1:
    {title: How a learned graph changes in training, experiments: pointclouds, datasets: digits, models: GCN-dDGM*-EHS,
     epochs: [1, 10, 100]}
  figure2: {title: Training curves, show: curves, experiments: pointclouds, datasets: digits}
timings:
  Sampling:
    description: The time to draw five neighbours for each node. The study called runtime times many more cases.
    measure: sampling
    data: clustered
    nodes: [1000, 3000, 10000]
    methods: [textbook, tree, triton]
    seconds: 0.3
    most_seconds: 30
