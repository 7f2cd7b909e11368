title: Latent graph inference on product manifolds
description: >-
  Every table and figure of arXiv 2211.16199, at the paper's epochs, with the controls that could refute its method.
limits:
  - The paper's flow field is unpublished. A computed rocket nose stands in for it.
  - The paper does not list the signatures of each table. Products here are HH, SS, EH, ES, HS, EHH and EHS.
  - The OGB graphs use their official splits, which the paper probably did not, and five seeds.
timings: runtime

experiments:
  heterophilic:
    datasets: &heterophilic [texas, wisconsin, squirrel, chameleon]
    models: &starred
      [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-HH, GCN-dDGM*-SS, GCN-dDGM*-EH, GCN-dDGM*-ES, GCN-dDGM*-HS,
       GCN-dDGM*-EHH, GCN-dDGM*-EHS]
    k: &few [2, 3, 5, 10]
    choose: k
  heterophilic with the graph:
    datasets: *heterophilic
    models: &unstarred
      [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-HH, GCN-dDGM-SS, GCN-dDGM-EH, GCN-dDGM-ES, GCN-dDGM-HS,
       GCN-dDGM-EHH, GCN-dDGM-EHS]
    k: *few
    choose: k
  heterophilic by k: {datasets: *heterophilic, models: *starred, k: *few}
  homophilic:
    datasets: &homophilic [cora, citeseer, pubmed, cs, physics]
    models: *unstarred
    k: &ks [3, 5, 7, 10]
    choose: k
  homophilic by k: {datasets: *homophilic, models: *unstarred, k: *ks}
  homophilic by k without the graph: {datasets: *homophilic, models: *starred, k: *ks}
  baselines:
    datasets: &nine [texas, wisconsin, squirrel, chameleon, cora, citeseer, pubmed, cs, physics]
    models: [MLP, GCN, GCN-Jaccard]
  tuned baselines:
    datasets: *nine
    models: [MLP, GCN]
    label: tuned
    dropout: [0, 0.5]
    width: [32, 128]
    features: [raw, row_sum]
    choose: [dropout, width, features]
    patience: 200
  heterophilic reference: {datasets: *heterophilic, models: GCN-dDGM*-EHS}
  heterophilic wide: {datasets: *heterophilic, models: GCN-dDGM*-E, dim: 12, label: 12 dimensions}
  heterophilic no loss: {datasets: *heterophilic, models: GCN-dDGM*-EHS, graph_loss_weight: 0, label: no graph loss}
  homophilic reference: {datasets: *homophilic, models: GCN-dDGM-EHS}
  homophilic wide: {datasets: *homophilic, models: GCN-dDGM-E, dim: 12, label: 12 dimensions}
  homophilic no loss: {datasets: *homophilic, models: GCN-dDGM-EHS, graph_loss_weight: 0, label: no graph loss}
  fixed graphs: {datasets: *nine, models: [GCN-random, GCN-kNN, GCN-loops], knn_metric: cosine}
  pointclouds:
    datasets: [tadpole, aero]
    models:
      [MLP, GAT-dDGM*-E, GAT-dDGM*-H, GAT-dDGM*-S, GAT-dDGM*-HH, GAT-dDGM*-SS, GAT-dDGM*-EH, GAT-dDGM*-ES,
       GAT-dDGM*-HS, GAT-dDGM*-EHH, GAT-dDGM*-EHS]
    k: [3, 7]
    choose: k
  modules:
    datasets: [cora, citeseer, pubmed]
    models: [GCN-dDGM-E, GCN-dDGM-EHS, GCN-dDGM*-E, GCN-dDGM*-EHS]
    modules: [1, 2, 3]
  modules on large graphs: {datasets: [physics, cs], models: GCN-dDGM-EHS, modules: [1, 2]}
  components:
    datasets: cs
    models:
      [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EH, GCN-dDGM-EHS, GCN-dDGM-EHHS, GCN-dDGM-EHSS, GCN-dDGM-EHHSS]
  ogb:
    datasets: [ogbn-arxiv, ogbn-products]
    models:
      [MLP, GATv2, GATv2-dDGM-E, GATv2-dDGM-H, GATv2-dDGM-S, GATv2-dDGM-EHS, GATv2-dDGM*-E, GATv2-dDGM*-H,
       GATv2-dDGM*-S, GATv2-dDGM*-EHS]
    protocol: official
    seeds: 5
  molecules:
    datasets: [qm9, alchemy]
    models: [MLP, GCN, GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EH, GCN-dDGM-EHS]
    seeds: 5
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
  products: [heterophilic, homophilic, heterophilic wide, homophilic wide, components, pointclouds]
  hyperbolic: [heterophilic, homophilic, pointclouds]
  heterophily: [heterophilic, heterophilic with the graph, baselines]
  homophily: [heterophilic, heterophilic with the graph]
  modules: [modules, modules on large graphs]
  symbolic: [Tables 5 and 6, Tables 7 and 8]
  pointclouds: pointclouds
  ogb: ogb

tables:
  table1: {title: "Table 1: The model spaces", show: formulas}
  table2:
    title: "Table 2: Accuracy on the nine graphs"
    experiments: [[heterophilic, baselines, tuned baselines], [homophilic, baselines, tuned baselines]]
    datasets: &both [*heterophilic, *homophilic]
    best: true
    published: [Table 2, LDS, IDGL, Pro-GNN]
  table3: {title: "Table 3: Latent homophily", show: homophily, experiments: heterophilic, published: Table 3}
  table4: {title: "Table 4: Pointclouds", experiments: pointclouds, best: true}
  table5:
    title: "Table 5: Time against the number of modules, in E"
    show: timing
    timing: Tables 5 and 6
    models: GCN-dDGM-E
  table6: {title: "Table 6: The same in EHS", show: timing, timing: Tables 5 and 6, models: GCN-dDGM-EHS}
  table7: {title: "Table 7: Time against k, in E", show: timing, timing: Tables 7 and 8, models: GCN-dDGM-E}
  table8: {title: "Table 8: The same in EHS", show: timing, timing: Tables 7 and 8, models: GCN-dDGM-EHS}
  table9: {title: "Table 9: The flow field", show: datasets, datasets: [aero, aero-7]}
  table10: {title: "Table 10: Several dDGM* modules", experiments: modules, models: [GCN-dDGM*-E, GCN-dDGM*-EHS]}
  table11: {title: "Table 11: Several dDGM modules", experiments: modules, models: [GCN-dDGM-E, GCN-dDGM-EHS]}
  table12: {title: "Table 12: Two modules on Physics and CS", experiments: modules on large graphs}
  table13:
    title: "Table 13: Single spaces against k"
    experiments: [homophilic by k, homophilic by k without the graph]
    models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S]
  table14:
    title: "Table 14: Products against k, without the input graph"
    experiments: homophilic by k without the graph
    models:
      [GCN-dDGM*-HH, GCN-dDGM*-SS, GCN-dDGM*-EH, GCN-dDGM*-ES, GCN-dDGM*-HS, GCN-dDGM*-EHH, GCN-dDGM*-EHS]
  table15:
    title: "Table 15: Products against k, with the input graph"
    experiments: homophilic by k
    models: [GCN-dDGM-HH, GCN-dDGM-SS, GCN-dDGM-EH, GCN-dDGM-ES, GCN-dDGM-HS, GCN-dDGM-EHH, GCN-dDGM-EHS]
  table16: {title: "Table 16: Up to five components on CS", experiments: components, published: Table 16}
  table17:
    title: "Table 17: dDGM and dDGM* on heterophilic graphs"
    experiments: [heterophilic with the graph, heterophilic]
    best: true
  table18: {title: "Table 18: ogbn-arxiv", experiments: ogb, datasets: ogbn-arxiv, published: Table 18}
  table19: {title: "Table 19: ogbn-products", experiments: ogb, datasets: ogbn-products, published: Table 19}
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
  table23:
    title: "Table 23: The networks for ogbn-arxiv"
    show: layers
    experiments: ogb
    datasets: ogbn-arxiv
    models: &large [MLP, GATv2, GATv2-dDGM-EHS, GATv2-dDGM*-EHS]
  table24:
    title: "Table 24: The networks for ogbn-products"
    show: layers
    experiments: ogb
    datasets: ogbn-products
    models: *large
  table_other_networks:
    title: The networks for pointclouds and molecules
    show: layers
    experiments: [[pointclouds], [molecules]]
    datasets: [tadpole, qm9]
    models: [MLP, GAT-dDGM*-EHS, GCN-dDGM-EHS]
  table_controls:
    title: Controls that could refute the method
    show: differences
    datasets: *both
    experiments:
      - [heterophilic reference, heterophilic wide, heterophilic no loss, fixed graphs, baselines, tuned baselines]
      - [homophilic reference, homophilic wide, homophilic no loss, fixed graphs, baselines, tuned baselines]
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
    experiments: [heterophilic by k, homophilic by k]
    models: [GCN-dDGM*-E, GCN-dDGM*-EHS, GCN-dDGM-E, GCN-dDGM-EHS]
  figure_homophily:
    title: Accuracy against latent homophily
    show: against_homophily
    experiments: [heterophilic, heterophilic with the graph]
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
