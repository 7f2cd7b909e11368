title: Open readings of the paper
keep_networks: false
description: >-
  The paper leaves some details of the dDGM module open. Each reading is trained at full length. Those of the network are tried
  on graphs that enter no verdict, and the studies of the paper take one only if its validation score, averaged over these
  graphs, leads the default's by more than twice the standard error of the paired difference. The scale of the features is tried
  on PubMed, and the reward on QM9, where the default fails.
limits:
  - Only the validation scores of these runs decide anything.
  - Cornell comes from the same crawl as Texas and Wisconsin, though it shares no page with them.
  - GitHub has two folds and Actor three, as each of their folds validates on hundreds or thousands of nodes. QM9 has one.

experiments:
  small default: &small {datasets: [cornell, digits], models: GCN-dDGM*-EHS, seeds: 20}
  small sigmoid: {<<: [*small, &sigmoid {squash: sigmoid, label: sigmoid}]}
  small growing: {<<: [*small, &growing {hidden_per_dim: 4, label: growing width}]}
  small self: {<<: [*small, &self {allow_self: true, label: drawing itself}]}
  actor default: &actor {datasets: actor, models: GCN-dDGM*-EHS, seeds: 3}
  actor sigmoid: {<<: [*actor, *sigmoid]}
  actor growing: {<<: [*actor, *growing]}
  actor self: {<<: [*actor, *self]}
  github default: &github {datasets: github, models: GCN-dDGM-EHS, seeds: 2}
  github sigmoid: {<<: [*github, *sigmoid]}
  github growing: {<<: [*github, *growing]}
  github self: {<<: [*github, *self]}

  pubmed as stored: {<<: &pubmed {datasets: pubmed, models: GCN-dDGM-E, hidden_per_dim: 4}, features: raw, label: as stored}
  pubmed sparse: {<<: *pubmed, features: standardize_sparsely, label: standardised sparsely}
  pubmed dense: {<<: *pubmed, features: standardize, label: standardised}

  slice baselines: {<<: &slice {datasets: qm9-5000, seeds: 4}, models: [MLP, GCN]}
  slice: {<<: [*slice, &rewards {models: GCN-dDGM-E, hidden_per_dim: 4, reward: [own, centred, batch]}]}
  slice fixed: {<<: [*slice, *rewards, &fixed {scale_euclidean: false, label: fixed scale}]}
  slice no loss: {<<: [*slice, &no_loss {reward: own, graph_loss_weight: 0, label: no graph loss}, *rewards]}
  qm9 baselines: {<<: &qm9 {datasets: qm9, seeds: 1}, models: [MLP, GCN]}
  qm9: {<<: [*qm9, *rewards]}
  qm9 fixed: {<<: [*qm9, *rewards, *fixed]}
  qm9 no loss: {<<: [*qm9, *no_loss, *rewards]}
