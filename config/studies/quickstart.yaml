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
