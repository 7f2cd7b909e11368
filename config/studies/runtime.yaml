title: Runtime
description: The paper's Tables 5 to 8 for every backend, and how sampling scales to a million nodes.
limits:
  - The verdict holds for Cora and CiteSeer on the device that was timed. On a fast GPU, graphs this small mostly measure how
    fast the host starts kernels, and only the epochs of triton are replayed as CUDA graphs.
  - The epochs of dense, keops and the trees also record scores and curves, which the baseline called paper skips.
claims:
  symbolic: [Tables 5 and 6, Tables 7 and 8]
timings:
  Tables 5 and 6:
    description: An epoch against the number of dDGM modules.
    measure: epoch
    data: [cora, citeseer]
    models: [GCN-dDGM-E, GCN-dDGM-EHS]
    modules: [1, 2, 3]
    k: 3
    methods: &tabled [paper, dense, keops, tree, triton]
    seconds: 1
  Tables 7 and 8:
    description: An epoch against k.
    measure: epoch
    data: [cora, citeseer]
    models: [GCN-dDGM-E, GCN-dDGM-EHS]
    k: [1, 5, 10, 30]
    methods: *tabled
    seconds: 1
  Scaling:
    description: >-
      All three kinds of points are generated. The pointcloud is embedded by a GCN-dDGM*-EHS that was trained on 5,000
      of its kind.
    measure: sampling
    data: &generated [pointcloud, clustered, isotropic]
    nodes: &sizes [1000, 10000, 100000, 1000000]
    temperature: 55
    seconds: 0.5
    most_seconds: 60
  Scaling by temperature:
    description: The trees alone, as no other method's work depends on the temperature.
    measure: sampling
    data: *generated
    nodes: *sizes
    temperature: [0.5, 5, 20, 55]
    methods: [tree, triton]
    seconds: 0.5
    most_seconds: 60
  A million nodes:
    measure: epoch
    data: pointcloud
    nodes: 1000000
    methods: [tree, triton]
    repeats: 1
    most_seconds: 600
    most_gb: 8
