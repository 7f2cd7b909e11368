title: Beyond the paper
description: The model LGI with one set of defaults, against its ablation without the latent graph and against its rivals.
limits:
  - LGI, the MLP and the GCN each have one set of dropouts and weight decay, chosen from the same three on validation scores
    of up to five folds. A validation node is another fold's test node. LGI's design was also tried on those folds.
  - The paper's models are those of the study called laptop, whose runs they share. Those were made before LGI was
    added, and so are marked as by other code. They have two to four signatures, and
    fewer epochs than the paper on all but Texas and Wisconsin.
  - On CS and Physics, LGI has the first five folds. Differences are paired on those, and the rivals' means are of ten.
  - With few labels, as many again pick the epoch and the scaling of the pixels.
  - Training in batches has four folds, and five epochs of eight steps. Its subgraphs are METIS parts, and not the paper's neighbourhoods.

experiments:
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
  paper on small graphs:
    datasets: &small [texas, wisconsin]
    models: [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS, GCN-dDGM-EHS]
  paper on wikipedia: {datasets: [squirrel, chameleon], models: [GCN-dDGM*-E, GCN-dDGM*-EHS], epochs: 500, patience: 200}
  paper on citations:
    datasets: [cora, citeseer]
    models: [GCN-dDGM-E, GCN-dDGM-EHS]
    epochs: 400
    patience: 200
    <<: &sharp {log_temperature: 7, log_temperature_limit: 8, squash: none}
  paper on pubmed: {datasets: pubmed, models: [GCN-dDGM-E, GCN-dDGM-EH], epochs: 100, <<: *sharp}
  paper on cs: {datasets: cs, models: [GCN-dDGM-E, GCN-dDGM-EHHSS], epochs: 150, <<: *sharp}
  paper on physics: {datasets: physics, models: [GCN-dDGM-E, GCN-dDGM-EH], epochs: 80, <<: *sharp}

  few labels: {<<: [&few {datasets: digits, protocol: few_labels, features: [raw, standardize], choose: features}, *both]}
  few labels mlp: {<<: [*few, *mlp]}
  tables: {datasets: [digits, breast-cancer], <<: *both}
  tables mlp: {datasets: [digits, breast-cancer], <<: *mlp}

  one run: {datasets: &swept [texas, digits], <<: *both, seeds: 5}
  sweep: {datasets: *swept, models: &signatures [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS], k: [2, 5, 10], seeds: 5}

  spaces: {datasets: &curved [texas, wisconsin, cora], <<: *both, seeds: 5}
  ricci: {datasets: *curved, models: LGI, seeds: 5, spaces: ricci, simplicity_weight: 0, label: spaces by curvature}
  flat: {datasets: *curved, models: LGI, seeds: 5, spaces: E, dim: 20, label: flat}

  losses: {<<: [&raw {datasets: digits, protocol: few_labels, features: raw}, *both]}
  task alone: {<<: *raw, models: LGI, neighborhood_weight: 0, simplicity_weight: 0, label: the task's gradient alone}
  rewarded: {<<: *raw, models: LGI, neighborhood_weight: 0, simplicity_weight: 0, reward_weight: 1, label: rewarded draws}
  both losses: {<<: *raw, models: LGI, reward_weight: 1, label: with rewarded draws too}

  bank: {<<: [&batched {datasets: [physics, github], parts: 16, parts_per_batch: 2, seeds: 4, epochs: 5}, *both]}
  subgraphs: {<<: *batched, models: LGI, draw_from: part, label: drawing within parts}

comparisons:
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
      [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS, GCN-dDGM-E, GCN-dDGM-EH, GCN-dDGM-EHS, GCN-dDGM-EHHSS]
  With five labels per class it scores 92 % on digits: {experiments: few labels, first: LGI, above: 0.92}
  One run comes within a point of the sweep over signatures and k:
    {title: Against each fold's best, experiments: [one run, sweep], first: LGI, second: *signatures, by: -0.01}
  The latent graph helps everywhere:
    - {title: With few labels, experiments: few labels, <<: &helps {first: LGI, second: "LGI, no latent graph"}}
    - {title: On tables with many labels, experiments: tables, <<: *helps}
    - {title: On the nine graphs, experiments: [graphs, large graphs], <<: *helps}
  Drawing from all nodes beats drawing within a subgraph:
    {experiments: [bank, subgraphs], first: LGI, second: "LGI, drawing within parts"}

tables:
  table_graphs:
    title: The nine graphs
    show: differences
    experiments:
      - [graphs, mlp, gcn, paper on small graphs, paper on wikipedia]
      - [graphs, large graphs, mlp, gcn, paper on citations, paper on pubmed, paper on cs, paper on physics]
    datasets: [[texas, wisconsin, squirrel, chameleon], [cora, citeseer, pubmed, cs, physics]]
  table_few: {title: Five labels per class, show: differences, experiments: [few labels, few labels mlp]}
  table_tables: {title: Tables with many labels, show: differences, experiments: [tables, tables mlp]}
  table_sweep: {title: One run against the sweep, experiments: [one run, sweep]}
  table_spaces: {title: "Learned, suggested and flat spaces", show: differences, experiments: [spaces, ricci, flat]}
  table_found:
    title: The gates
    show: measures
    experiments: [graphs, large graphs, tables, ricci]
    measures: [gate of own features, gate of input graph, gate of latent graph]
  table_losses: {title: What trains the geometry, show: differences, experiments: [losses, task alone, rewarded, both losses]}
  table_bank: {title: Training in batches, show: differences, experiments: [bank, subgraphs]}

figures:
  figure_degrees:
    title: The nodes' learned degrees, of at most 10
    show: measures
    experiments: [graphs, large graphs, tables]
    measures:
      [degree at percentile 1, degree at percentile 25, degree at percentile 50, degree at percentile 75,
       degree at percentile 99]
  figure_curves: {title: Training with few labels, show: curves, experiments: [losses, task alone, rewarded]}
