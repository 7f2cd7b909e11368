title: A tour of the datasets
description: >-
  One short run of a dDGM model, and one of an MLP, on each of the paper's datasets that a laptop holds. It shows that
  they train; one fold and so few epochs are no basis for comparing models.
experiments:
  homophilic:
    datasets: [cora, citeseer, pubmed, cs, physics]
    models: [MLP, GCN-dDGM-EHS]
    seeds: 1
    epochs: 200
  heterophilic:
    datasets: [texas, wisconsin, squirrel, chameleon]
    models: [MLP, GCN-dDGM*-EHS]
    draw: []
    seeds: 1
    epochs: 300
  pointclouds:
    datasets: [tadpole, aero, bluntfin]
    models: [MLP, GAT-dDGM*-EHH]
    seeds: 1
    epochs: 500
  molecules:
    datasets: [qm9-5000]
    models: [MLP, GCN-dDGM-EHS]
    seeds: 1
    epochs: 40
