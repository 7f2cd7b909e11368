title: Quickstart
description: >-
  Does a learned graph help where there is none? An MLP against latent graphs in Euclidean, hyperbolic and spherical
  space and in their product, on two real pointclouds that ship with scikit-learn.
experiments:
  pointclouds:
    datasets: [digits, breast-cancer]
    models: [MLP, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS]
    seeds: 5
    epochs: 300
timings:
  Sampling:
    description: A short form of the runtime study, which study=runtime runs whole.
    measure: sampling
    data: clustered
    nodes: [1000, 3000, 10000, 100000]
    methods: [textbook, ckdtree, tree, triton]
    seconds: 0.5
    most_seconds: 30
