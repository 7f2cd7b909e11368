title: Quickstart
description: >-
  Does a learned graph help where the data has none? This short tour compares graphs that are learned in Euclidean,
  hyperbolic and spherical space with an MLP, first with plenty of labels and then with few. It also finds the geometry
  of one dataset, and times the sampling of a graph. All of its data ships with scikit-learn.
limits:
  - Five folds can show only large differences. The study called overnight tests the paper's claims.
  - No model is tuned, and the dDGM models are still improving on Digits when their 300 epochs end.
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
    label: 12 dimensions
    seeds: 5
    epochs: 300
  task's gradient:
    datasets: [digits, breast-cancer]
    models: GCN-dDGM*-EHS
    graph_gradient: task
    label: task's gradient
    seeds: 5
    epochs: 300
  few labels:
    datasets: digits-few
    models: [MLP, GCN-kNN, Laplace, GCN-dDGM*-EHS, LGI]
    seeds: 5
    epochs: 100
geometry: [digits]
tables:
  table1:
    title: With plenty of labels
    note: >-
      Each component of a signature has 4 dimensions, so EHS has 12. The flat control gives E as many, which shows
      whether EHS gains from its curvature or only from its size. The paper trains the graph by a reward. In the last
      row, the task's own gradient trains it.
    experiments: [pointclouds, flat control, task's gradient]
  table2:
    title: With few labels
    note: Only 50 of the 1,797 digits have a training label. A graph lets the others take part in training.
    experiments: few labels
figures:
  figure1:
    title: How a learned graph changes in training
    experiments: pointclouds
    datasets: digits
    models: GCN-dDGM*-EHS
    epochs: [1, 10, 100]
  figure2: {title: Training curves, show: curves, experiments: pointclouds, datasets: digits}
timings:
  Sampling:
    description: The time to sample five neighbours for each node. The study called runtime times many more cases.
    measure: sampling
    data: clustered
    nodes: [1000, 2000, 4000]
    methods: [textbook, tree, triton]
    seconds: 0.3
