title: InterpGNN-GW
description: A gated memory that joins distant nodes and different mini-batches, and the diagnostic that motivates it.
limits:
  - The authors' released scores are of datasets that are not in the catalogue, so none stands beside ours.
  - Networks have width 32 where the authors' have 128, and train for fewer epochs at a higher rate. Their
    node2vec walks are far fewer and shorter.
  - The block models' features are ours. Other backbones run on the sparse one only, and the ablations on PubMed.

experiments:
  whole:
    datasets: &graphs [pubmed, cs, blocks-sparse]
    <<: &whole
      {models: GCN-GW, ablation: [none, no_workspace], protocol: random, seeds: 5, width: 32, heads: 2, slots: 8, lr: 0.01,
       walk_dim: 32, walks: 5, walk_length: 20, epochs: 80, patience: 20}
  batches: {datasets: *graphs, <<: &batches {<<: *whole, parts: 64, parts_per_batch: 4, epochs: 20, patience: 5}}
  ablations:
    datasets: pubmed
    <<: *batches
    ablation: [none, no_workspace, reset_memory, no_gate, dummy_node, no_positions]
  backbones: {datasets: blocks-sparse, <<: *batches, models: [GAT-GW, GCNII-GW, SGC-GW, GCN-dDGM-EH-GW], layers: 3}
  interplay:
    datasets: [cora, citeseer, pubmed]
    models: [GCN, MLP]
    protocol: official
    seeds: 5
    backbone: plain
    layers: 2
    dropout: 0.5
    epochs: 200
    patience: 30
    interplay_hops: 3

comparisons:
  Test nodes near the training nodes are classified better:
    title: A GCN's first group against its last
    experiments: interplay
    first: GCN
    measure: interplay group 1
    second_measure: interplay group 5
  The workspace helps, and mainly in mini-batches:
    - {title: In mini-batches, experiments: batches, first: GCN-GW, second: "GCN-GW, no workspace"}
    - {title: On the whole graph, experiments: whole, first: GCN-GW, second: "GCN-GW, no workspace", paper: Modest gains}
  A memory that lasts beats its substitutes:
    - {experiments: ablations, first: GCN-GW, second: "GCN-GW, reset memory"}
    - {experiments: ablations, first: GCN-GW, second: "GCN-GW, dummy node"}

tables:
  table_whole: {title: On the whole graph, show: differences, experiments: whole}
  table_batches: {title: In mini-batches, show: differences, experiments: batches}
  table_ablations: {title: Ablations, show: differences, experiments: ablations}
  table_backbones: {title: Other backbones, experiments: backbones}

figures:
  figure_interplay:
    title: Accuracy from the most interplay to the least
    note: The MLP sees no edge, so its line shows what is not the graph's doing.
    show: measures
    experiments: interplay
    measures: [interplay group 1, interplay group 2, interplay group 3, interplay group 4, interplay group 5]
