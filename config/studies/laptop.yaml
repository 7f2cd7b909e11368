title: The paper on a laptop
description: >-
  What two cores can regenerate of arXiv 2211.16199 in about an hour, with the controls that could refute its method.
  It is the short form of the study called overnight.
limits:
  - Only Texas and Wisconsin get the paper's 1,000 epochs. Latent graphs get at most 500 on Squirrel and Chameleon, 400 on
    Cora and CiteSeer, 150 on CS, 100 on PubMed and 80 on Physics, where the paper has 1,000 or 1,500. They may be short
    of their best, while the baselines converge well within their epochs.
  - On the five homophilic graphs the temperature starts at exp(7) and the embedding is unbounded, which learns far
    faster than lgi's defaults. That was chosen on the first fold's validation nodes, which are the second fold's test
    nodes.
  - Elsewhere, latent graphs stop after 200 epochs without a better validation score, and baselines after 50 or 100.
  - Each graph has two to four of the paper's signatures. k is the paper's where it names one, and else 5.
  - Controls and tuned baselines run on Texas and Cora, and most of them on Wisconsin. Except on Texas and Cora, products meet
    only single spaces with fewer dimensions, which favours the products in claim 1.
  - The blunt fin stands in for the paper's unpublished flow field, on five folds and 300 epochs.
  - QM9 is a slice of 5,000 molecules, on three folds and 12 epochs. The OGB graphs and Alchemy are left to the study
    called paper.
  - Several modules are timed on Cora alone. The study called runtime has more graphs, methods and sizes.

timings:
  Tables 5 and 6:
    description: An epoch against the number of dDGM modules.
    <<: &timed
      {measure: epoch, data: cora, models: [GCN-dDGM-E, GCN-dDGM-EHS], methods: [paper, keops, tree, triton], seconds: 1}
    modules: [1, 2, 3]
    k: 3
  Tables 7 and 8: {description: An epoch against k., <<: *timed, data: [cora, citeseer], k: [1, 10, 30]}
  Scaling:
    description: The points are generated.
    <<: &sampled {measure: sampling, seconds: 0.5, most_seconds: 90}
    data: clustered
    nodes: [1000, 10000, 100000, 1000000]
    temperature: 55
    methods: [textbook, tree, triton]
  Scaling by temperature:
    description: The trees alone, as no other method's work depends on the temperature.
    <<: *sampled
    data: [clustered, isotropic]
    nodes: [1000, 10000, 30000]
    temperature: [0.5, 5, 55]
    methods: [tree, triton]
geometry: true

experiments:
  small heterophilic:
    datasets: &small [texas, wisconsin]
    models: [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-EHS]
  small heterophilic with the graph: {datasets: *small, models: GCN-dDGM-EHS}
  large heterophilic:
    datasets: [squirrel, chameleon]
    models: [GCN-dDGM*-E, GCN-dDGM*-EHS]
    <<: &wikipedia {epochs: 500, patience: 200}
  large heterophilic with the graph: {datasets: chameleon, models: GCN-dDGM-EHS, <<: *wikipedia}
  cora:
    datasets: cora
    models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-EHS]
    <<: &citation {epochs: 400, patience: 200, <<: &sharp {log_temperature: 7, log_temperature_limit: 8, squash: none}}
  citeseer: {datasets: citeseer, models: [GCN-dDGM-E, GCN-dDGM-EHS], <<: *citation}
  pubmed: {datasets: pubmed, models: [GCN-dDGM-E, GCN-dDGM-EH], epochs: 100, <<: *sharp}
  cs: {datasets: cs, models: [GCN-dDGM-E, GCN-dDGM-EHHSS], epochs: 150, <<: *sharp}
  physics: {datasets: physics, models: [GCN-dDGM-E, GCN-dDGM-EH], epochs: 80, <<: *sharp}
  defaults on pubmed:
    {datasets: pubmed, models: GCN-dDGM-EH, seeds: [0, 1, 2, 3], <<: &defaults {epochs: 250, label: "defaults, 250 epochs"}}
  defaults on cs: {datasets: cs, models: GCN-dDGM-E, seeds: 5, <<: *defaults}
  baselines:
    datasets: [texas, wisconsin, squirrel, chameleon, cora, citeseer]
    models: [MLP, GCN, GCN-Jaccard]
    patience: 100
  large baselines: {datasets: [pubmed, cs, physics], models: [MLP, GCN], epochs: 250, patience: 50}
  tuned baselines:
    datasets: &controlled [texas, wisconsin, cora]
    models: [MLP, GCN]
    label: tuned
    dropout: [0, 0.5]
    width: [32, 128]
    features: [raw, row_sum]
    choose: [dropout, width, features]
    patience: 50
  heterophilic reference: {datasets: *small, models: GCN-dDGM*-EHS}
  heterophilic wide: {datasets: texas, models: GCN-dDGM*-E, dim: 12, label: 12 dimensions}
  heterophilic no loss: {datasets: texas, models: GCN-dDGM*-EHS, graph_loss_weight: 0, label: no graph loss}
  homophilic reference: {datasets: cora, models: GCN-dDGM-EHS, <<: *citation}
  homophilic wide: {datasets: cora, models: GCN-dDGM-E, dim: 12, label: 12 dimensions, <<: *citation}
  homophilic no loss: {datasets: cora, models: GCN-dDGM-EHS, graph_loss_weight: 0, label: no graph loss, <<: *citation}
  fixed graphs: {datasets: *controlled, models: [GCN-random, GCN-kNN, GCN-loops], knn_metric: cosine, patience: 100}
  by k: {datasets: *small, models: GCN-dDGM*-EHS, k: [2, 5, 10]}
  modules: {datasets: texas, models: GCN-dDGM*-EHS, modules: [1, 2, 3]}
  modules on cora: {datasets: cora, models: GCN-dDGM-EHS, modules: [1, 2], seeds: 5, <<: *citation}
  tadpole: {datasets: tadpole, models: [MLP, GAT-dDGM*-E, GAT-dDGM*-H, GAT-dDGM*-EHH], patience: 200}
  flow: {datasets: bluntfin, models: [MLP, GAT-dDGM*-EHH], seeds: 5, epochs: 300}
  molecules: {datasets: qm9-5000, models: [MLP, GCN, GCN-dDGM-EHS], seeds: 3, epochs: 12}
  # One run each, to the paper's last epoch.
  drawn texas: {datasets: texas, models: [GCN-dDGM-EH, GCN-dDGM*-EH], k: 2, seeds: 1}
  drawn wisconsin: {datasets: wisconsin, models: [GCN-dDGM-EHS, GCN-dDGM*-EHS], k: 10, seeds: 1}
  drawn squirrel: {datasets: squirrel, models: GCN-dDGM*-S, k: 3, seeds: 1}
  drawn chameleon: {datasets: chameleon, models: GCN-dDGM*-E, k: 3, seeds: 1}
  drawn chameleon in ES: {datasets: chameleon, models: GCN-dDGM*-ES, k: 5, seeds: 1}
  drawn tadpole: {datasets: tadpole, models: [GCN-dDGM*-H, GCN-dDGM*-EHS], k: [3, 7], seeds: 1}
  drawn flow: {datasets: bluntfin, models: [GAT-dDGM*-EHH, GAT-dDGM*-H], k: 7, seeds: 1}
  drawn flow bands: {datasets: bluntfin-7, models: GAT-dDGM*-EHH, k: 7, seeds: 1}
  drawn surfaces: {datasets: [wisconsin, chameleon], models: GCN-dDGM*-HS, dim: 2, seeds: 1}

claims:
  baselines:
    - small heterophilic
    - small heterophilic with the graph
    - large heterophilic
    - large heterophilic with the graph
    - cora
    - citeseer
    - pubmed
    - cs
    - physics
    - baselines
    - large baselines
    - tuned baselines
  products:
    - small heterophilic
    - large heterophilic
    - cora
    - citeseer
    - pubmed
    - cs
    - physics
    - heterophilic wide
    - homophilic wide
    - tadpole
  hyperbolic: [small heterophilic, cora, tadpole]
  heterophily:
    - small heterophilic
    - small heterophilic with the graph
    - large heterophilic
    - large heterophilic with the graph
    - baselines
  homophily: &heterophilic
    - small heterophilic
    - large heterophilic
    - small heterophilic with the graph
    - large heterophilic with the graph
  modules: [modules, modules on cora]
  symbolic: [Tables 5 and 6, Tables 7 and 8]
  pointclouds: [tadpole, flow]
  curvature: [small heterophilic, cora, heterophilic wide, homophilic wide]

tables:
  table1: {title: "Table 1: The model spaces", show: formulas}
  table2:
    title: "Table 2: Accuracy on the nine graphs"
    experiments:
      - [small heterophilic, large heterophilic, baselines, tuned baselines]
      - [cora, citeseer, pubmed, cs, physics, baselines, large baselines, tuned baselines]
    datasets: [[texas, wisconsin, squirrel, chameleon], [cora, citeseer, pubmed, cs, physics]]
    best: true
    published: [Table 2, Table 16, LDS, IDGL, Pro-GNN]
  table3:
    title: "Table 3: Latent homophily"
    show: homophily
    experiments: [small heterophilic, large heterophilic]
    published: Table 3
  table4: {title: "Table 4: Pointclouds", experiments: [tadpole, flow], best: true}
  table5:
    title: "Table 5: Time against the number of modules, in E"
    show: timing
    timing: Tables 5 and 6
    models: GCN-dDGM-E
  table6: {title: "Table 6: The same in EHS", show: timing, timing: Tables 5 and 6, models: GCN-dDGM-EHS}
  table7: {title: "Table 7: Time against k, in E", show: timing, timing: Tables 7 and 8, models: GCN-dDGM-E}
  table8: {title: "Table 8: The same in EHS", show: timing, timing: Tables 7 and 8, models: GCN-dDGM-EHS}
  table9: {title: "Table 9: The flow field", show: datasets, datasets: [bluntfin, bluntfin-7]}
  table_modules: {title: "Several modules, after Tables 10 to 12", experiments: [modules, modules on cora]}
  table_k: {title: "Accuracy against k, after Tables 13 to 15", experiments: by k}
  table17: {title: "Table 17: dDGM and dDGM* on heterophilic graphs", experiments: *heterophilic}
  table20: {title: "Table 20: Molecules", experiments: molecules}
  table21:
    title: "Table 21: The networks for homophilic graphs"
    show: layers
    experiments: [baselines, homophilic reference]
    datasets: cora
    models: [MLP, GCN, GCN-dDGM-EHS]
  table22:
    title: "Table 22: The networks for heterophilic graphs"
    show: layers
    experiments: [baselines, heterophilic reference]
    datasets: texas
    models: [MLP, GCN, GCN-dDGM*-EHS]
  table_controls:
    title: Controls that could refute the method
    show: differences
    datasets: [*small, [cora]]
    experiments:
      - [heterophilic reference, heterophilic wide, heterophilic no loss, fixed graphs, baselines, tuned baselines]
      - [homophilic reference, homophilic wide, homophilic no loss, fixed graphs, baselines, tuned baselines]
  table_defaults:
    title: The sharper temperature against lgi's defaults
    experiments: [pubmed, cs, defaults on pubmed, defaults on cs]
  table_scaling: {title: Sampling from a thousand to a million nodes, show: timing, timing: Scaling}

figures:
  figure1: {title: "Figure 1: From a network's output to a graph", show: diagram}
  figure2:
    title: "Figure 2: Texas over epochs"
    experiments: drawn texas
    models: GCN-dDGM*-EH
    epochs: &six [1, 5, 10, 100, 500, 1000]
    published: Figure 2
  figure3:
    title: "Figure 3: The flow field's latent graph, with seven bands of speed"
    show: graphs
    experiments: drawn flow bands
  figure4: {title: "Figure 4: The points round the shock", show: field, datasets: bluntfin}
  figure5: {title: "Figure 5: Texas", show: graphs, experiments: drawn texas, models: GCN-dDGM*-EH}
  figure6: {title: "Figure 6: Wisconsin", show: graphs, experiments: drawn wisconsin, models: GCN-dDGM*-EHS}
  figure7: {title: "Figure 7: Squirrel", show: graphs, experiments: drawn squirrel}
  figure8: {title: "Figure 8: Chameleon", show: graphs, experiments: drawn chameleon}
  figure9:
    title: "Figure 9: Wisconsin over epochs"
    experiments: drawn wisconsin
    models: GCN-dDGM*-EHS
    epochs: *six
    published: Figure 9
  figure10:
    title: "Figure 10: Squirrel over epochs"
    experiments: drawn squirrel
    epochs: &four [1, 100, 500, 1000]
    published: Figure 10
  figure11:
    title: "Figure 11: Chameleon over epochs"
    experiments: drawn chameleon in ES
    epochs: *four
    published: Figure 11
  figure12: {title: "Figure 12: dDGM beside dDGM* on Texas", show: graphs, experiments: drawn texas}
  figure13: {title: "Figure 13: dDGM beside dDGM* on Wisconsin", show: graphs, experiments: drawn wisconsin}
  figure14:
    title: "Figure 14: TadPole over epochs, in H"
    experiments: drawn tadpole
    models: GCN-dDGM*-H
    k: 3
    epochs: [1, 5, 10, 100, 400, 800]
    published: Figure 14
  figure15:
    title: "Figure 15: TadPole over epochs, in EHS"
    experiments: drawn tadpole
    models: GCN-dDGM*-EHS
    k: 7
    epochs: [1, 10, 100, 800]
    published: Figure 15
  figure16:
    title: "Figure 16: The flow field over epochs, in EHH"
    experiments: drawn flow
    models: GAT-dDGM*-EHH
    epochs: &flow_epochs [1, 10, 500, 1000]
    published: Figure 16
  figure17:
    title: "Figure 17: The flow field over epochs, in H"
    experiments: drawn flow
    models: GAT-dDGM*-H
    epochs: *flow_epochs
  figure_k: {title: Accuracy against k, show: against_k, experiments: by k}
  figure_homophily: {title: Accuracy against latent homophily, show: against_homophily, experiments: *heterophilic}
  figure_geometry:
    title: Curvature and temperature over training
    show: geometry
    experiments: [drawn texas, drawn wisconsin]
    models: [GCN-dDGM*-EH, GCN-dDGM*-EHS]
  figure_surfaces:
    title: The nodes on the Poincaré disc and on the sphere
    note: The embedding is bounded by tanh, so points gather on the edges and corners of a square in the tangent plane.
    show: embedding
    experiments: drawn surfaces
  figure_scaling: {title: Sampling from a thousand to a million nodes, show: timing, timing: Scaling}
  figure_temperature: {title: Sampling against the temperature, show: timing, timing: Scaling by temperature}
