title: Beyond the paper
keep_networks: false
description: The model LGI with one set of defaults, against its rivals and against itself without each of its parts.
limits:
  - LGI's design and defaults were chosen on validation rows of these datasets, on other draws of few labels, and on other
    tables. A validation row is another fold's test row.
  - On the nine graphs, LGI, the MLP and the GCN each have one set of dropouts and weight decay, chosen from the same three.
  - On the attacked graphs and with 20 labels per class, validation picks each baseline's network and its scaling of the
    features, from four pairs.
  - On each fold, the validation rows choose SVC's C, Boosting's leaf size, and LGI's epochs and mixture. Laplace and
    Poisson learning make no use of them. With five training labels per class, as many again validate.
  - On the nine graphs, the paper's models share their runs with the study called overnight, at the paper's epochs. They
    have four signatures, and five on CS.
  - On CS and Physics, LGI has the first five folds. Differences are paired on those, and the rivals' means are of ten.
  - The tables have four folds, or five draws of few labels, and share their runs with the study called rivals. The
    ablations run on the smaller ones.
  - Training in batches has four folds, and five epochs of eight steps. Its subgraphs are METIS parts, and not the paper's neighbourhoods.

experiments:
  many labels:
    datasets: [vehicle, vowel, mfeat-factors, segmentation, spambase, texture, optdigits, letter, magic, shuttle]
    models: [LGI, SVC, Boosting]
    seeds: 4
  many labels ablated:
    <<: &smaller {datasets: [vehicle, vowel, mfeat-factors, segmentation, spambase], models: LGI, seeds: 4}
    ablation: [none, no_latent_graph, no_votes, plain_shares, no_trees, fixed_mixture]
  regression: {datasets: [cpu-act, pol, houses], models: [LGI, Boosting], seeds: 4}

  few labels:
    datasets: [digits, mnist-test-pca, optdigits, mfeat-factors, texture, segmentation]
    models: [LGI, Laplace, Poisson]
    <<: &five {protocol: few_labels, seeds: 5}
  few labels ablated:
    <<: *five
    datasets: [digits, mfeat-factors, segmentation]
    models: LGI
    ablation: [none, no_latent_graph, no_votes, no_diffusion, fixed_graph, fixed_mixture]

  twenty labels:
    <<: &twenty {datasets: [cora, citeseer, pubmed, cs], protocol: few_labels, labels_per_class: 20, seeds: 10}
    models: LGI
  few columns: {datasets: minesweeper, models: LGI, seeds: 4, ablation: [none, fixed_dropout]}

  no graph: {datasets: [cora-no-edges, citeseer-no-edges], models: [LGI, SLAPS], seeds: 4}
  attacked: {datasets: &attacked [cora-attacked-25, citeseer-attacked-25], models: LGI, seeds: 4}
  words ablated:
    datasets: [cora-no-edges, citeseer-no-edges, cora-attacked-25, citeseer-attacked-25]
    models: LGI
    seeds: 4
    ablation: [none, no_latent_graph, no_diffusion, fixed_graph, fixed_mixture]

  graphs:
    datasets: [texas, wisconsin, squirrel, chameleon, cora, citeseer, pubmed]
    <<: &both {models: LGI, ablation: [none, no_latent_graph]}
  large graphs: {datasets: [cs, physics], <<: *both, seeds: 5}
  mlp:
    datasets: &nine [texas, wisconsin, squirrel, chameleon, cora, citeseer, pubmed, cs, physics]
    <<: &mlp
      <<: &rival
        {backbone: plain, width: 64, activation: relu, epochs: 300, patience: 50, input_dropout: 0.5, dropout: 0.5,
         weight_decay: 5.0e-4}
      models: MLP
      layers: 1
  gcn: {datasets: *nine, models: GCN, <<: *rival}
  attacked baselines:
    datasets: *attacked
    models: [GCN, GCN-Jaccard, MLP]
    seeds: 4
    <<: &tuned {<<: *rival, backbone: [plain, bare], features: [raw, row_sum], choose: [backbone, features]}
  twenty labels baselines: {<<: [*twenty, *tuned], models: GCN}
  paper on small graphs:
    datasets: [texas, wisconsin]
    models: &signatures [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS]
    <<: &reading {hidden_per_dim: 4}
  paper on wikipedia: {datasets: [squirrel, chameleon], models: *signatures, <<: *reading}
  paper on citations:
    datasets: [cora, citeseer]
    <<: &with_graph {models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EHS], <<: *reading}
  paper on pubmed: {datasets: pubmed, <<: *with_graph}
  paper on cs: {datasets: cs, models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EHS, GCN-dDGM-EHHSS], <<: *reading}
  paper on physics: {datasets: physics, <<: *with_graph}

  one run: {datasets: &swept [texas, digits], <<: *both, seeds: 5}
  sweep: {datasets: *swept, models: *signatures, k: [2, 5, 10], seeds: 5, <<: *reading}

  spaces: {datasets: &curved [texas, wisconsin, cora], <<: *both, seeds: 5}
  ricci: {datasets: *curved, models: LGI, seeds: 5, spaces: ricci, simplicity_weight: 0, label: spaces by curvature}
  flat: {datasets: *curved, models: LGI, seeds: 5, <<: &flat {spaces: E, dim: 20, label: flat}}
  flat tables: {<<: [*smaller, *flat]}

  # Diffusion would outweigh the score network, which is all that these losses train.
  losses: &undiffused {<<: *five, datasets: digits, features: raw, models: LGI, ablation: no_diffusion}
  task alone: {<<: *undiffused, neighborhood_weight: 0, simplicity_weight: 0, label: the task's gradient alone}
  rewarded: {<<: *undiffused, neighborhood_weight: 0, simplicity_weight: 0, reward_weight: 1, label: rewarded draws}
  both losses: {<<: *undiffused, reward_weight: 1, label: with rewarded draws too}

  bank: {<<: [&batched {datasets: [physics, github], parts: 16, parts_per_batch: 2, seeds: 4, epochs: 5}, *both]}
  subgraphs: {<<: *batched, models: LGI, draw_from: part, label: drawing within parts}

comparisons:
  With many labels LGI beats the better of SVC and Boosting on average:
    &tabular {experiments: many labels, first: LGI, second: [SVC, Boosting]}
  On each table it is at most two points below the better of them:
    - {title: Vehicle, datasets: vehicle, <<: &near {<<: *tabular, by: -0.02}}
    - {title: Vowel, datasets: vowel, <<: *near}
    - {title: Mfeat factors, datasets: mfeat-factors, <<: *near}
    - {title: Segmentation, datasets: segmentation, <<: *near}
    - {title: Spambase, datasets: spambase, <<: *near}
    - {title: Texture, datasets: texture, <<: *near}
    - {title: Optdigits, datasets: optdigits, <<: *near}
    - {title: Letter, datasets: letter, <<: *near}
    - {title: MAGIC, datasets: magic, <<: *near}
    - {title: Shuttle, datasets: shuttle, <<: *near}
  Its R² is at most 0.01 below Boosting's: {experiments: regression, first: LGI, second: Boosting, by: -0.01}
  With five labels per class it leads the better of Laplace and Poisson learning by half a point:
    {experiments: few labels, first: LGI, second: [Laplace, Poisson], by: 0.005}
  With five labels per class it scores 96 % on digits: {experiments: few labels, datasets: digits, first: LGI, above: 0.96}
  Without edges it scores 73 % on Cora and 72 % on CiteSeer:
    - {title: Cora, experiments: no graph, datasets: cora-no-edges, first: LGI, above: 0.73}
    - {title: CiteSeer, experiments: no graph, datasets: citeseer-no-edges, first: LGI, above: 0.72}
  At 25 % of attacked edges it scores 74 % on Cora: {experiments: attacked, datasets: cora-attacked-25, first: LGI, above: 0.74}
  On each graph LGI is at most a point below the better of the MLP and the GCN:
    - {title: Texas, datasets: texas, <<: &safe {experiments: [graphs, large graphs, mlp, gcn], first: LGI, second: [MLP, GCN], by: -0.01}}
    - {title: Wisconsin, datasets: wisconsin, <<: *safe}
    - {title: Squirrel, datasets: squirrel, <<: *safe}
    - {title: Chameleon, datasets: chameleon, <<: *safe}
    - {title: Cora, datasets: cora, <<: *safe}
    - {title: CiteSeer, datasets: citeseer, <<: *safe}
    - {title: PubMed, datasets: pubmed, <<: *safe}
    - {title: CS, datasets: cs, <<: *safe}
    - {title: Physics, datasets: physics, <<: *safe}
  On average it beats the paper's best model:
    title: Against each fold's best dDGM model
    experiments:
      [graphs, large graphs, paper on small graphs, paper on wikipedia, paper on citations, paper on pubmed, paper on cs,
       paper on physics]
    first: LGI
    second:
      [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS, GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EHS,
       GCN-dDGM-EHHSS]
  One run comes within a point of the sweep over signatures and k:
    {title: Against each fold's best, experiments: [one run, sweep], first: LGI, second: *signatures, by: -0.01}
  The latent graph helps everywhere:
    - {title: With few labels, experiments: few labels ablated, <<: &helps {first: LGI, second: "LGI, no latent graph"}}
    - {title: On tables with many labels, experiments: many labels ablated, <<: *helps}
    - {title: On documents whose edges are missing or attacked, experiments: words ablated, <<: *helps}
    - {title: On the nine graphs, experiments: [graphs, large graphs], <<: *helps}
  Each part helps where it is meant to:
    - {title: The votes, experiments: many labels ablated, first: LGI, second: "LGI, no votes"}
    - {title: Weighting the draws, experiments: many labels ablated, first: LGI, second: "LGI, plain shares"}
    - {title: The trees, experiments: many labels ablated, first: LGI, second: "LGI, no trees"}
    - {title: Less dropout of few columns, experiments: few columns, first: LGI, second: "LGI, fixed dropout"}
    - {title: Diffusion, <<: &scarce {experiments: [few labels ablated, words ablated], first: LGI}, second: "LGI, no diffusion"}
    - {title: Learning the graph without labels, <<: *scarce, second: "LGI, fixed graph"}
    - title: Fitting the mixture
      experiments: [many labels ablated, few labels ablated, words ablated]
      first: LGI
      second: "LGI, fixed mixture"
  Drawing from all nodes beats drawing within a subgraph:
    {experiments: [bank, subgraphs], first: LGI, second: "LGI, drawing within parts"}
  With 20 labels per class it beats a tuned GCN:
    - {title: Cora, datasets: cora, <<: &sparse {experiments: [twenty labels, twenty labels baselines], first: LGI, second: GCN}}
    - {title: CiteSeer, datasets: citeseer, <<: *sparse}
    - {title: PubMed, datasets: pubmed, <<: *sparse}
    - {title: CS, datasets: cs, <<: *sparse}

tables:
  table_tables:
    title: Tables with many labels
    show: differences
    experiments: [[many labels], [many labels]]
    datasets: [[vehicle, vowel, mfeat-factors, segmentation, spambase], [texture, optdigits, letter, magic, shuttle]]
  table_regression: {title: Regression, show: differences, experiments: regression}
  table_few: {title: Five labels per class, show: differences, experiments: few labels}
  table_twenty: {title: Twenty labels per class on a graph, show: differences, experiments: [twenty labels, twenty labels baselines]}
  table_no_graph: {title: Without the graph, show: measures, experiments: no graph, measures: [test_score, seconds]}
  table_attacked: {title: Attacked graphs, show: differences, experiments: [attacked, attacked baselines]}
  table_graphs:
    title: The nine graphs
    show: differences
    experiments:
      - [graphs, mlp, gcn, paper on small graphs, paper on wikipedia]
      - [graphs, large graphs, mlp, gcn, paper on citations, paper on pubmed, paper on cs, paper on physics]
    datasets: [[texas, wisconsin, squirrel, chameleon], [cora, citeseer, pubmed, cs, physics]]
  table_ablations:
    title: Without each part
    show: differences
    experiments: [[many labels ablated, flat tables], [few labels ablated], [words ablated], [few columns]]
  table_calibration:
    title: The calibration error, with and without fitting the mixture
    show: measures
    experiments: [many labels ablated, words ablated]
    measures: test_calibration_error
  table_mixture:
    title: The weights of the mixture with five labels per class
    show: measures
    experiments: few labels
    models: LGI
    measures:
      [weight of scores, weight of encoder, weight of votes, weight of smoothed linear, weight of nearest diffusion,
       weight of learned diffusion]
  table_sweep: {title: One run against the sweep, experiments: [one run, sweep]}
  table_spaces: {title: "Learned, suggested and flat spaces", show: differences, experiments: [spaces, ricci, flat]}
  table_found:
    title: The gates
    show: measures
    experiments: [graphs, large graphs, ricci]
    measures: [gate of own features, gate of input graph, gate of latent graph]
  table_losses:
    {title: What trains the score network's geometry, show: differences, experiments: [losses, task alone, rewarded, both losses]}
  table_bank: {title: Training in batches, show: differences, experiments: [bank, subgraphs]}

figures:
  figure_degrees:
    title: The nodes' learned degrees, of at most 10
    show: measures
    experiments: [graphs, large graphs]
    measures:
      [degree at percentile 1, degree at percentile 25, degree at percentile 50, degree at percentile 75,
       degree at percentile 99]
  figure_curves: {title: Training the score network with few labels, show: curves, experiments: [losses, task alone, rewarded]}
