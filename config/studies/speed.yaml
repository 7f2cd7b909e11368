title: Speed against peers
description: Every feature through the interface that users call, on a usual input and on one ten times as large, with its
  peers in the same run.
timings:
  Exact neighbours:
    <<: &features {measure: feature, clock: cpu, repeats: 2, seconds: 1, most_seconds: 300, most_gb: 8}
    data: neighbors
  Draws: {<<: *features, data: draws}
  Layers:
    description: A forward and a backward pass, on 64 features.
    <<: *features
    data: layers
  Estimators and measures: {<<: *features, data: estimators}
  Epochs: {<<: *features, data: epochs}
  Commands:
    description: From the start of the process to its exit, on one thread.
    <<: *features
    data: commands
    clock: wall
  Sampling against dense torch:
    description: PubMed's embedding and temperature after 200 epochs.
    <<: &draw {measure: sampling, clock: cpu, repeats: 2, most_seconds: 400}
    data: pubmed
    models: GCN-dDGM-EHS
    methods: [textbook, tree]
  Nothing to prune:
    description: The nearest neighbours of points that fill 32 dimensions, as the model LGI finds them before it trains.
    <<: *draw
    data: sketch
    nodes: 40000
    models: GCN-dDGM*-E
    temperature: 1.0e+15
    methods: [sklearn, tree]
  Many neighbours:
    description: Cora's embedding and temperature after 200 epochs.
    <<: *draw
    data: cora
    models: GCN-dDGM-EHS
    k: [50, 500]
    methods: tree
    repeats: 5
  Trained embeddings:
    description: The embedding and the temperature that 200 epochs of training gave.
    measure: sampling
    data: [cora, pubmed]
    models: GCN-dDGM-EHS
    methods: [textbook, ckdtree, tree, triton]
    repeats: 1
    seconds: 1
  Isotropic points:
    description: The worst case for a tree, as the points fill all 12 dimensions.
    measure: sampling
    data: isotropic
    nodes: 10000
    temperature: [0.5, 2, 5, 10, 20, 55]
    methods: [textbook, tree, triton]
    repeats: 1
    seconds: 1
  Clustered points:
    measure: sampling
    data: clustered
    nodes: [20000, 100000]
    methods: [ckdtree, tree, triton]
    repeats: 1
  Training:
    measure: epoch
    data: [cora, pubmed]
    models: GCN-dDGM-EHS
    methods: [textbook, tree, triton]
    repeats: 1
    seconds: 6
