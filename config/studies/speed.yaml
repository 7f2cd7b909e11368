title: Speed against peers
description: The ratios that docs/performance.md quotes, each measured in this one run.
timings:
  Trained embeddings:
    description: The embedding and the temperature that 200 epochs of training gave.
    measure: sampling
    data: [cora, pubmed]
    models: GCN-dDGM-EHS
    most_seconds: 240
  Isotropic points:
    description: The worst case for a tree, as the points fill all 12 dimensions.
    measure: sampling
    data: isotropic
    nodes: 10000
    temperature: [0.5, 2, 5, 10, 20, 55]
    methods: [textbook, keops-knn, tree, triton]
  Clustered points:
    measure: sampling
    data: clustered
    nodes: [20000, 100000, 1000000]
    methods: [ckdtree, tree, triton]
    most_seconds: 300
  Training:
    measure: epoch
    data: [cora, pubmed]
    models: GCN-dDGM-EHS
    methods: [textbook, tree, triton]
    seconds: 6
  A million nodes:
    measure: epoch
    data: pointcloud
    nodes: 1000000
    methods: [tree, triton]
    most_seconds: 600
    most_gb: 8
