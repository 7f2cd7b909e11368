title: The paper in one night
description: >-
  The main tables, the figures and the runtime study of arXiv 2211.16199, at the paper's epochs and on ten folds, with the
  controls that could refute its method. Each run is also a run of the study called paper.
limits:
  - k is the paper's where it names one, and else 5. The study called paper chooses it on validation.
  - PubMed, CS and Physics have four of the ten signatures, and CS three more.
  - The paper's flow field is unpublished. A computed rocket nose stands in for it.
  - GitHub, trained on sampled subgraphs, stands in for the OGB graphs. QM9 has one seed, and Alchemy is left out.
  - The tuned baselines stop after 200 epochs without a better validation score. No other run stops early.
  - The embedding network's hidden width grows with the product, a reading that the study called readings chose on the
    validation scores of four other datasets. One is Cornell, from the same crawl as Texas and Wisconsin, and one is GitHub.
settings: {hidden_per_dim: 4}
timings: runtime
geometry: true

experiments:
  # Texas and Wisconsin test on 18 and 25 nodes, so each of their folds is trained three times.
  small heterophilic:
    <<: &small {datasets: [texas, wisconsin], seeds: 30}
    models: &starred
      [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-HH, GCN-dDGM*-SS, GCN-dDGM*-EH, GCN-dDGM*-ES, GCN-dDGM*-HS,
       GCN-dDGM*-EHH, GCN-dDGM*-EHS]
  large heterophilic: {<<: &large {datasets: [squirrel, chameleon]}, models: *starred}
  small heterophilic with the graph:
    <<: *small
    models: &unstarred
      [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-HH, GCN-dDGM-SS, GCN-dDGM-EH, GCN-dDGM-ES, GCN-dDGM-HS,
       GCN-dDGM-EHH, GCN-dDGM-EHS]
  large heterophilic with the graph: {<<: *large, models: *unstarred}
  citation: {<<: &citation {datasets: [cora, citeseer]}, models: *unstarred}
  large homophilic: {datasets: [pubmed, cs, physics], models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EHS]}
  components:
    datasets: cs
    models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EH, GCN-dDGM-EHS, GCN-dDGM-EHHS, GCN-dDGM-EHHSS]
  pointclouds:
    <<: &clouds {datasets: [tadpole, aero]}
    models:
      [MLP, GAT-dDGM*-E, GAT-dDGM*-H, GAT-dDGM*-S, GAT-dDGM*-HH, GAT-dDGM*-SS, GAT-dDGM*-EH, GAT-dDGM*-ES,
       GAT-dDGM*-HS, GAT-dDGM*-EHH, GAT-dDGM*-EHS]
  subgraphs: {datasets: github-subgraphs, models: [MLP, GATv2, GATv2-dDGM-EHS, GATv2-dDGM*-EHS]}
  molecules: {datasets: qm9, models: [MLP, GCN, GCN-dDGM-E, GCN-dDGM-EHS], seeds: 1}

  small baselines: {datasets: [texas, wisconsin], models: [MLP, GCN], seeds: 30}
  baselines: {datasets: [squirrel, chameleon, cora, citeseer, pubmed, cs, physics], models: [MLP, GCN]}
  tuned baselines:
    datasets: [texas, wisconsin, squirrel, chameleon, cora, citeseer, pubmed, cs, physics]
    models: [MLP, GCN]
    label: tuned
    dropout: [0, 0.5]
    width: [32, 128]
    features: [raw, row_sum]
    choose: [dropout, width, features]
    patience: 200
  tuned on pointclouds:
    datasets: [tadpole, aero]
    models: MLP
    label: tuned
    dropout: [0, 0.5]
    width: [32, 128]
    choose: [dropout, width]
    patience: 200

  small heterophilic reference: {<<: *small, models: GCN-dDGM*-EHS}
  large heterophilic reference: {<<: *large, models: GCN-dDGM*-EHS}
  homophilic reference: {<<: &homophilic {datasets: [cora, citeseer, pubmed, cs, physics]}, models: GCN-dDGM-EHS}
  small heterophilic wide: {<<: [*small, &wide {dim: 12, label: 12 dimensions}], models: GCN-dDGM*-E}
  large heterophilic wide: {<<: [*large, *wide], models: GCN-dDGM*-E}
  homophilic wide: {<<: [*homophilic, *wide], models: GCN-dDGM-E}
  pointclouds wide: {<<: [*clouds, *wide], models: GAT-dDGM*-E}
  components wide: {datasets: cs, models: GCN-dDGM-E, dim: 20, label: 20 dimensions}
  small heterophilic no loss:
    {<<: [*small, &no_loss {graph_loss_weight: 0, label: no graph loss}], models: GCN-dDGM*-EHS}
  large heterophilic no loss: {<<: [*large, *no_loss], models: GCN-dDGM*-EHS}
  citation no loss: {<<: [*citation, *no_loss], models: GCN-dDGM-EHS}
  fixed graphs:
    datasets: [texas, wisconsin, squirrel, chameleon, cora, citeseer]
    models: [GCN-random, GCN-kNN, GCN-loops, GCN-Jaccard]
    knn_metric: cosine
  planted:
    datasets: [planted-e, planted-h, planted-s, planted-hs]
    models: [MLP, GCN-kNN, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-HS]
    dim_counts: total

  small heterophilic by k: {<<: *small, models: &two_starred [GCN-dDGM*-E, GCN-dDGM*-EHS], k: &few [2, 3, 5, 10]}
  large heterophilic by k: {<<: *large, models: *two_starred, k: *few}
  citation by k: {<<: *citation, models: &two [GCN-dDGM-E, GCN-dDGM-EHS], k: [3, 5, 7, 10]}
  pointclouds by k: {<<: *clouds, models: &two_attending [GAT-dDGM*-E, GAT-dDGM*-EHS], k: [3, 7]}
  modules: {<<: *citation, models: *two, modules: [1, 2, 3]}
  modules on heterophilic graphs:
    {datasets: [texas, wisconsin, squirrel, chameleon], models: *two_starred, modules: [1, 2, 3]}
  modules on pointclouds: {<<: *clouds, models: *two_attending, modules: [1, 2, 3]}

  # One run each, to the last epoch.
  drawn texas: {datasets: texas, models: [GCN-dDGM-EH, GCN-dDGM*-EH], k: 2, seeds: 1}
  drawn wisconsin: {datasets: wisconsin, models: [GCN-dDGM-EHS, GCN-dDGM*-EHS], k: 10, seeds: 1}
  drawn squirrel: {datasets: squirrel, models: GCN-dDGM*-S, k: 3, seeds: 1}
  drawn chameleon: {datasets: chameleon, models: [GCN-dDGM*-E, GCN-dDGM*-ES], k: [3, 5], seeds: 1}
  drawn tadpole: {datasets: tadpole, models: [GCN-dDGM*-H, GCN-dDGM*-EHS], k: [3, 7], seeds: 1}
  drawn flow: {datasets: aero, models: [GAT-dDGM*-EHH, GAT-dDGM*-H], k: 7, seeds: 1}
  drawn flow bands: {datasets: aero-7, models: GAT-dDGM*-EHH, k: 7, seeds: 1}
  drawn surfaces: {datasets: [wisconsin, chameleon], models: GCN-dDGM*-HS, dim: 2, seeds: 1}

claims:
  products:
    [small heterophilic, large heterophilic, citation, large homophilic, components, pointclouds,
     small heterophilic wide, large heterophilic wide, homophilic wide, components wide, pointclouds wide]
  hyperbolic: [small heterophilic, large heterophilic, citation, large homophilic, pointclouds]
  heterophily:
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph,
     small baselines, baselines]
  homophily: &heterophilic_latent
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph]
  modules: [modules, modules on heterophilic graphs, modules on pointclouds]
  symbolic: [Tables 5 and 6, Tables 7 and 8]
  pointclouds: pointclouds
  ogb: subgraphs
  baselines:
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph,
     citation, large homophilic, small baselines, baselines, tuned baselines]
  curvature:
    [small heterophilic, large heterophilic, citation, large homophilic, components, pointclouds,
     small heterophilic wide, large heterophilic wide, homophilic wide, components wide, pointclouds wide]
  planted: planted

tables:
  table1: {title: "Table 1: The model spaces", show: formulas}
  table2:
    title: "Table 2: Accuracy on the nine graphs"
    experiments:
      - [small heterophilic, large heterophilic, small baselines, baselines, tuned baselines]
      - [citation, baselines, tuned baselines]
      - [large homophilic, baselines, tuned baselines]
    datasets: [&heterophilic [texas, wisconsin, squirrel, chameleon], [cora, citeseer], [pubmed, cs, physics]]
    best: true
    published: [Table 2, LDS, IDGL, Pro-GNN]
  table3:
    title: "Table 3: Latent homophily"
    show: homophily
    experiments: [small heterophilic, large heterophilic]
    published: Table 3
  table4: {title: "Table 4: Pointclouds", experiments: [pointclouds, pointclouds wide, tuned on pointclouds], best: true}
  table5:
    title: "Table 5: Time against the number of modules, in E"
    show: timing
    timing: Tables 5 and 6
    models: GCN-dDGM-E
  table6: {title: "Table 6: The same in EHS", show: timing, timing: Tables 5 and 6, models: GCN-dDGM-EHS}
  table7: {title: "Table 7: Time against k, in E", show: timing, timing: Tables 7 and 8, models: GCN-dDGM-E}
  table8: {title: "Table 8: The same in EHS", show: timing, timing: Tables 7 and 8, models: GCN-dDGM-EHS}
  table9: {title: "Table 9: The flow field", show: datasets, datasets: [aero, aero-7]}
  table_modules:
    title: Several modules, after Tables 10 to 12
    experiments: [[modules], [modules on heterophilic graphs], [modules on pointclouds]]
  table_k:
    title: Accuracy against k, after Tables 13 to 15
    experiments: [[citation by k], [small heterophilic by k, large heterophilic by k], [pointclouds by k]]
  table16:
    {title: "Table 16: Up to five components on CS", experiments: [components, components wide], published: Table 16}
  table17: {title: "Table 17: dDGM and dDGM* on heterophilic graphs", experiments: *heterophilic_latent, best: true}
  table_subgraphs: {title: "Training on sampled subgraphs, after Tables 18 and 19", experiments: subgraphs}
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
    experiments: [small baselines, small heterophilic reference]
    datasets: texas
    models: [MLP, GCN, GCN-dDGM*-EHS]
  table_controls:
    title: Controls that could refute the method
    show: differences
    datasets: [*heterophilic, [cora, citeseer], [pubmed, cs, physics]]
    experiments:
      - [small heterophilic reference, large heterophilic reference, small heterophilic wide, large heterophilic wide,
         small heterophilic no loss, large heterophilic no loss, fixed graphs, small baselines, baselines,
         tuned baselines]
      - [homophilic reference, homophilic wide, citation no loss, fixed graphs, baselines, tuned baselines]
      - [homophilic reference, homophilic wide, baselines, tuned baselines]
  table_planted: {title: "Data with a planted geometry, at equal total dimension", experiments: planted}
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
  figure4: {title: "Figure 4: The points round the shock", show: field, datasets: aero}
  figure5: {title: "Figure 5: Texas", show: graphs, experiments: drawn texas, models: GCN-dDGM*-EH}
  figure6: {title: "Figure 6: Wisconsin", show: graphs, experiments: drawn wisconsin, models: GCN-dDGM*-EHS}
  figure7: {title: "Figure 7: Squirrel", show: graphs, experiments: drawn squirrel}
  figure8: {title: "Figure 8: Chameleon", show: graphs, experiments: drawn chameleon, models: GCN-dDGM*-E, k: 3}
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
    experiments: drawn chameleon
    models: GCN-dDGM*-ES
    k: 5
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
  figure_k:
    title: Accuracy against k
    show: against_k
    experiments: [small heterophilic by k, large heterophilic by k, citation by k]
    models: [GCN-dDGM*-E, GCN-dDGM*-EHS, GCN-dDGM-E, GCN-dDGM-EHS]
  figure_homophily:
    title: Accuracy against latent homophily
    show: against_homophily
    experiments: *heterophilic_latent
  figure_geometry:
    title: Curvature and temperature over training
    show: geometry
    experiments: [drawn texas, drawn wisconsin]
    models: [GCN-dDGM*-EH, GCN-dDGM*-EHS]
  figure_surfaces:
    title: The nodes on the Poincaré disc and on the sphere
    show: embedding
    experiments: drawn surfaces
  figure_scaling: {title: Sampling from a thousand to a million nodes, show: timing, timing: Scaling}
  figure_temperature: {title: Sampling against the temperature, show: timing, timing: Scaling by temperature}
