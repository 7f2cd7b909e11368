title: Where a learned graph matters
keep_networks: false
description: The field's methods for learning a graph, beside the paper's models, LGI, fixed graphs and no graph at all.
limits:
  - The slow rivals have four seeds where a claim rests on them, which is the fewest that give a verdict, and else three.
    On a public split, the intervals bound the noise of the test rows from above.
  - Each rival has its authors' settings where they give some for the dataset. Validation chose between their two recipes
    for SLAPS on PubMed. On Digits it chose SLAPS's generator, and the scaling of the features for LDS and Pro-GNN. Nothing
    else of theirs is tuned.
  - On the citation graphs, validation picks each baseline's network and its scaling of the features, from four pairs.
  - LDS trains its graph on half of the validation labels, so it sees more labels than any other method.
  - LGI is an ensemble, and not all of its members learn a graph. The study called beyond tells what those add that do.
  - Where it is labelled as shrinking rarely, Pro-GNN lowers its singular values once in 5 epochs, by 5 times as much. The
    exact method does so in each of its 1,000 epochs. Both run on the most attacked graphs.
  - Pro-GNN's weights start as its authors' do. OpenGSL's published scores are from a narrower start, which has one seed here.
  - For LDS, IDGL and Pro-GNN, k belongs to the graph that they start from where a dataset has none.
  - Of the rivals that compare all pairs, only SLAPS runs on PubMed and on the tables with five labels per class. None runs
    on those with many labels.
  - The splits of Wine, Breast cancer and Digits have the published sizes, but are ours.
  - A run's seconds are by the clock, on one thread that other work sometimes shared. The table of epochs has CPU time and memory.
geometry: false

experiments:
  graph baselines:
    <<:
      - &public {datasets: [cora, citeseer], protocol: official, seeds: 4}
      - &on_words
        <<: &plain
          {backbone: plain, width: 64, activation: relu, epochs: 300, patience: 50, input_dropout: 0.5, dropout: 0.5,
           weight_decay: 5.0e-4}
        backbone: [plain, bare]
        features: [raw, row_sum]
        choose: [backbone, features]
    models: [GCN, MLP]
  graph ours: {<<: *public, models: [LGI, GCN-dDGM-EHS, GCN-dDGM*-EHS]}
  graph rivals: {<<: *public, models: [LDS, IDGL]}
  graph anchors: {<<: *public, models: IDGL-ANCH, seeds: 3}
  graph low rank: {<<: [*public, &rarely {shrink_every: 5, label: shrinking rarely}], models: Pro-GNN, seeds: 3}
  graph narrow start:
    <<: [*public, *rarely]
    datasets: citeseer
    models: Pro-GNN
    weight_init: fan_in
    label: shrinking rarely, from OpenGSL's start
    seeds: 1

  no graph baselines:
    <<: [&bare {datasets: [cora-no-edges, citeseer-no-edges, pubmed-no-edges], seeds: 4}, *on_words]
    models: [MLP, GCN-kNN]
    k: 15
    knn_metric: cosine
  no graph fitted: {<<: *bare, models: [Logistic, SVC, Laplace, Poisson]}
  no graph ours: {<<: *bare, models: [LGI, GCN-dDGM*-EHS]}
  no graph denoising: {<<: *bare, models: SLAPS}
  no graph rivals: {<<: *bare, models: [LDS, IDGL], seeds: 3}
  no graph low rank: {<<: [*bare, *rarely], models: Pro-GNN, seeds: 3}

  published labels baselines:
    datasets: &published [wine-few, breast-cancer-few, digits-few]
    <<: &tabular {<<: *plain, models: [MLP, GCN-kNN], input_dropout: 0, k: 10}
  published labels:
    {datasets: *published, models: &quick [Logistic, SVC, Boosting, Laplace, Poisson, LGI, GCN-dDGM*-EHS]}
  published labels rivals: {datasets: [wine-few, breast-cancer-few], models: [SLAPS, IDGL, LDS, Pro-GNN], seeds: 5}
  digits rivals: {datasets: digits-few, models: [SLAPS, IDGL, LDS], seeds: 4}
  digits low rank: {<<: *rarely, datasets: digits-few, models: Pro-GNN, seeds: 4}

  five labels baselines:
    <<:
      - &five {datasets: [mnist-test-pca, optdigits, mfeat-factors, texture, segmentation], protocol: few_labels, seeds: 5}
      - *tabular
  five labels: {<<: *five, models: *quick}
  five labels denoising: {<<: *five, models: SLAPS}

  many labels baselines:
    <<:
      - &many
        datasets: [vehicle, vowel, mfeat-factors, segmentation, spambase, texture, optdigits, letter, magic, shuttle]
        seeds: 4
      - *tabular
  many labels: {<<: *many, models: [Logistic, SVC, Boosting, Laplace, LGI, GCN-dDGM*-EHS]}
  regression baselines: {<<: [&values {datasets: [cpu-act, pol, houses], seeds: 4}, *tabular]}
  regression: {<<: *values, models: [Boosting, Laplace, LGI, GCN-dDGM*-EHS]}

  attacked baselines:
    <<:
      - &attacked
        datasets:
          [cora-attacked-0, cora-attacked-10, cora-attacked-25, citeseer-attacked-0, citeseer-attacked-10,
           citeseer-attacked-25]
        seeds: 4
      - *on_words
    models: [GCN, GCN-Jaccard, MLP]
  attacked ours: {<<: *attacked, models: [LGI, GCN-dDGM-EHS, GCN-dDGM*-EHS]}
  attacked low rank:
    <<: [*attacked, *rarely]
    datasets: [cora-attacked-0, cora-attacked-10, cora-attacked-25, citeseer-attacked-25]
    models: Pro-GNN
  attacked exactly:
    <<: *attacked
    datasets: [cora-attacked-25, citeseer-attacked-0, citeseer-attacked-10, citeseer-attacked-25]
    models: Pro-GNN
  attacked without smoothness: {<<: [*attacked, *rarely], models: Pro-GNN-fs, seeds: 3}

  # These are runs of Table 2 in the study `paper`.
  small folds: {datasets: [texas, wisconsin], models: [MLP, GCN, LDS, IDGL, IDGL-ANCH, Pro-GNN, Pro-GNN-fs]}
  folds: {<<: &folds {datasets: [cora, citeseer], seeds: 4}, models: [MLP, GCN, LDS, IDGL, IDGL-ANCH]}
  folds low rank: {<<: [*folds, *rarely], models: [Pro-GNN, Pro-GNN-fs]}

timings:
  An epoch on Cora:
    description: An epoch of LDS trains a whole GCN, and one of LGI is five steps. Pro-GNN is exact here.
    measure: network
    data: cora
    models: [GCN, GCN-dDGM-EHS, LGI, SLAPS, IDGL, IDGL-ANCH, LDS, Pro-GNN]
    settings: {protocol: official, backbone: paper}
    clock: cpu
    seconds: 1
    most_seconds: 900

comparisons:
  Our rivals come within two points of their published scores:
    - {title: SLAPS on Cora, experiments: no graph denoising, datasets: cora-no-edges, first: SLAPS, above: 0.714, paper: "73.4"}
    - {title: SLAPS on CiteSeer, experiments: no graph denoising, datasets: citeseer-no-edges, first: SLAPS, above: 0.706, paper: "72.6"}
    - {title: IDGL on Cora, experiments: graph rivals, datasets: cora, first: IDGL, above: 0.82, paper: "84.2"}
    - {title: LDS on Cora, experiments: graph rivals, datasets: cora, first: LDS, above: 0.82, paper: "84.1"}
  Pro-GNN comes within four points of its published score on Cora at 25 %:
    - {title: The exact method, experiments: attacked exactly, datasets: cora-attacked-25, first: Pro-GNN, above: 0.657, paper: "69.7"}
  Shrinking rarely costs Pro-GNN less than two points:
    experiments: [attacked low rank, attacked exactly]
    datasets: &most_attacked [cora-attacked-25, citeseer-attacked-25]
    first: Pro-GNN, shrinking rarely
    second: Pro-GNN
    by: -0.02
  Beside a clean graph, a learned one beats the GCN:
    - {<<: &clean {experiments: [graph baselines, graph ours, graph rivals], second: GCN}, first: IDGL}
    - {<<: *clean, first: LDS}
    - {<<: *clean, first: LGI}
    - {<<: *clean, first: GCN-dDGM-EHS}
  Without a graph, a learned one beats the nearest neighbours':
    - {<<: &missing {experiments: [no graph baselines, no graph ours, no graph denoising], second: GCN-kNN}, first: SLAPS}
    - {<<: *missing, first: LGI}
    - {<<: *missing, first: GCN-dDGM*-EHS}
  With few labels, a graph beats the best method without one:
    - <<: &few {experiments: [published labels baselines, published labels, five labels baselines, five labels]}
      first: Poisson
      second: &rowwise [Logistic, SVC, Boosting, MLP]
    - {<<: *few, first: LGI, second: *rowwise}
  With few labels, a learned graph beats label propagation on a fixed one:
    - {<<: *few, first: LGI, second: &fixed [Laplace, Poisson]}
    - {<<: *few, first: GCN-dDGM*-EHS, second: *fixed}
    - experiments: [published labels, published labels rivals, digits rivals, five labels, five labels denoising]
      first: SLAPS
      second: *fixed
  With many labels, a learned graph beats the best method without one:
    - {experiments: [many labels baselines, many labels], first: LGI, second: *rowwise}
    - {experiments: [many labels baselines, many labels], first: GCN-dDGM*-EHS, second: *rowwise}
  In regression, a learned graph beats the best method without one:
    - {<<: &numbers {experiments: [regression baselines, regression], second: [Boosting, MLP]}, first: LGI}
    - {<<: *numbers, first: GCN-dDGM*-EHS}
  At 25 % of attacked edges, a learned graph beats the Jaccard filter and the MLP:
    - <<: &worst
        experiments: [attacked baselines, attacked ours, attacked exactly]
        datasets: *most_attacked
        second: [GCN-Jaccard, MLP]
      first: Pro-GNN
    - {<<: *worst, first: LGI}
    - {<<: *worst, first: GCN-dDGM-EHS}

tables:
  table_graph:
    title: With the graph
    experiments: [graph baselines, graph ours, graph rivals, graph anchors, graph low rank, graph narrow start]
    published: [LDS, IDGL, Pro-GNN]
  table_no_graph:
    title: Without the graph
    experiments: &without
      [no graph baselines, no graph fitted, no graph ours, no graph denoising, no graph rivals, no graph low rank]
    published: Without a graph
  table_published_labels:
    title: The published numbers of labels
    experiments:
      [published labels baselines, published labels, published labels rivals, digits rivals, digits low rank]
    published: Without a graph
  table_five_labels: {title: Five labels per class, experiments: [five labels baselines, five labels, five labels denoising]}
  table_many_labels:
    title: Many labels
    experiments: [[many labels baselines, many labels], [many labels baselines, many labels]]
    datasets: [[vehicle, vowel, mfeat-factors, segmentation, spambase], [texture, optdigits, letter, magic, shuttle]]
  table_regression: {title: Regression, experiments: [regression baselines, regression]}
  table_attacked:
    title: Attacked graphs
    experiments: [attacked baselines, attacked ours, attacked exactly, attacked low rank, attacked without smoothness]
    published: Under Metattack
  table_folds: {title: The rivals on the paper's folds, experiments: [small folds, folds, folds low rank]}
  table_cost:
    title: Accuracy beside the time of a run
    show: measures
    experiments: [[graph baselines, graph ours, graph rivals, graph anchors, graph low rank], *without]
    measures: [test_score, seconds, epochs_run]
  table_epoch: {title: The CPU time and memory of an epoch, show: timing, timing: An epoch on Cora}
