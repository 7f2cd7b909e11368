title: Speed against peers and an earlier commit
description: The ratios that docs/performance.md quotes, each measured in this one run.
timings:
  A run on Texas:
    <<: &run {measure: run, against: &earlier 77217ce, seconds: 0, most_seconds: 240}
    data: texas
    models: GCN-dDGM*-EHS
    target: {speed_up_over_revision: 4}
  A run on Cora:
    <<: &long_run {<<: *run, repeats: 1, target: {speed_up_over_revision: 2}}
    data: cora
    models: GCN-dDGM-EHS
    target: {speed_up_over_revision: 2.5}
  Runs on large graphs:
    <<: *long_run
    data: [pubmed, cs]
    models: GCN-dDGM-EHS
    most_seconds: 1500
  A run with attention on the blunt fin:
    <<: *long_run
    data: bluntfin
    models: GAT-dDGM*-EHH
    most_seconds: 400
  A run with attention on TadPole:
    <<: *long_run
    data: tadpole
    models: GAT-dDGM*-EHH
  Runs of the baselines:
    <<: *long_run
    data: [texas, cora, pubmed]
    models: [MLP, GCN]
    seconds: 2
  An epoch of QM9:
    description: >-
      A run of one epoch on all the molecules. Both sides also read the data and score the validation and test sets in
      torch, which draws the ratio towards one.
    <<: *long_run
    data: qm9
    models: GCN-dDGM-EHS
    settings: {epochs: 1, eval_samples: 1}
    most_seconds: 400
  Sampling against dense torch:
    description: PubMed's embedding and temperature after 200 epochs.
    <<: &draw {measure: sampling, clock: cpu, repeats: 2, most_seconds: 400}
    data: pubmed
    models: GCN-dDGM-EHS
    methods: [textbook, tree]
    target: {speed_up_over_peer: 300}
  Nothing to prune:
    description: The nearest neighbours of points that fill 32 dimensions, as the model LGI finds them before it trains.
    <<: *draw
    data: sketch
    nodes: 40000
    models: GCN-dDGM*-E
    temperature: 1.0e+15
    methods: [sklearn, tree]
    target: {times_peer: 2}
  Many neighbours:
    description: Cora's embedding and temperature after 200 epochs.
    <<: *draw
    data: cora
    models: GCN-dDGM-EHS
    k: [50, 500]
    methods: tree
    repeats: 5
    target: {times_least_k: 13}
  A study of tiny runs:
    description: Forty runs of five epochs on eight datasets.
    <<: &study {measure: study, against: *earlier, repeats: 1, seconds: 0, most_seconds: 1500, target: {speed_up_over_revision: 3}}
    data: tiny-runs
    experiments:
      tiny:
        datasets: [texas, wisconsin, cornell, cora, citeseer, chameleon, digits, breast-cancer]
        models: [MLP, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS]
        seeds: 1
        epochs: 5
  The quickstart:
    description: Both sides run the earlier commit's study file.
    <<: *study
    data: quickstart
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
