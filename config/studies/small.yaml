title: Four small graphs
description: >-
  Two heterophilic and two homophilic graphs under 10-fold cross-validation: the MLP and the GCN against latent graphs
  learned with the input graph (dDGM) and without it (dDGM*), in single spaces and in products.
experiments:
  heterophilic:
    datasets: [texas, wisconsin]
    models: &models
      - MLP
      - GCN
      - GCN-dDGM-E
      - GCN-dDGM-H
      - GCN-dDGM-S
      - GCN-dDGM-EH
      - GCN-dDGM-EHS
      - GCN-dDGM*-E
      - GCN-dDGM*-H
      - GCN-dDGM*-S
      - GCN-dDGM*-EH
      - GCN-dDGM*-EHS
    seeds: 10
  homophilic:
    datasets: [cora, citeseer]
    models: *models
    draw: GCN-dDGM-EHS
    seeds: 10
    patience: 200
