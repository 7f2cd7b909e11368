title: Latent graph inference on product manifolds
description: >-
  Every table and figure of arXiv 2211.16199, at the paper's epochs, with the controls that could refute its method.
limits:
  - The paper's flow field is unpublished. A computed rocket nose stands in for it.
  - The paper does not list the signatures of each table. Products here are HH, SS, EH, ES, HS, EHH and EHS.
  - The OGB graphs use their official splits, which the paper probably did not, and five seeds.
  - Table 2 has the five rivals on four graphs, and on Cora and CiteSeer with four folds. There Pro-GNN lowers its singular
    values once in 5 epochs. LDS trains its graph on half of the validation labels.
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
    k: &few [2, 3, 5, 10]
    choose: k
  large heterophilic: {<<: &large {datasets: [squirrel, chameleon]}, models: *starred, k: *few, choose: k}
  small heterophilic with the graph:
    <<: *small
    models: &unstarred
      [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-HH, GCN-dDGM-SS, GCN-dDGM-EH, GCN-dDGM-ES, GCN-dDGM-HS,
       GCN-dDGM-EHH, GCN-dDGM-EHS]
    k: *few
    choose: k
  large heterophilic with the graph: {<<: *large, models: *unstarred, k: *few, choose: k}
  small heterophilic by k: {<<: *small, models: *starred, k: *few}
  large heterophilic by k: {<<: *large, models: *starred, k: *few}
  homophilic:
    <<: &five {datasets: &homophilic [cora, citeseer, pubmed, cs, physics]}
    models: *unstarred
    k: &ks [3, 5, 7, 10]
    choose: k
  homophilic by k: {<<: *five, models: *unstarred, k: *ks}
  homophilic by k without the graph: {<<: *five, models: *starred, k: *ks}
  pointclouds:
    <<: &clouds {datasets: [tadpole, aero]}
    models:
      [MLP, GAT-dDGM*-E, GAT-dDGM*-H, GAT-dDGM*-S, GAT-dDGM*-HH, GAT-dDGM*-SS, GAT-dDGM*-EH, GAT-dDGM*-ES,
       GAT-dDGM*-HS, GAT-dDGM*-EHH, GAT-dDGM*-EHS]
    k: [3, 7]
    choose: k

  small baselines: {datasets: [texas, wisconsin], models: [MLP, GCN], seeds: 30}
  baselines: {datasets: [squirrel, chameleon, cora, citeseer, pubmed, cs, physics], models: [MLP, GCN]}
  tuned baselines:
    datasets: &nine [texas, wisconsin, squirrel, chameleon, cora, citeseer, pubmed, cs, physics]
    models: [MLP, GCN]
    label: tuned
    dropout: [0, 0.5]
    width: [32, 128]
    features: [raw, row_sum]
    choose: [dropout, width, features]
    patience: 200
  small rivals: {datasets: [texas, wisconsin], models: [LDS, IDGL, IDGL-ANCH, Pro-GNN, Pro-GNN-fs]}
  rivals: {<<: &slow {datasets: [cora, citeseer], seeds: 4}, models: [LDS, IDGL, IDGL-ANCH]}
  low-rank rivals: {<<: *slow, models: [Pro-GNN, Pro-GNN-fs], shrink_every: 5, label: shrinking rarely}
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
  homophilic reference: {<<: *five, models: GCN-dDGM-EHS}
  small heterophilic wide: {<<: [*small, &wide {dim: 12, label: 12 dimensions}], models: GCN-dDGM*-E}
  large heterophilic wide: {<<: [*large, *wide], models: GCN-dDGM*-E}
  homophilic wide: {<<: [*five, *wide], models: GCN-dDGM-E}
  pointclouds wide: {<<: [*clouds, *wide], models: GAT-dDGM*-E}
  components wide: {datasets: cs, models: GCN-dDGM-E, dim: 20, label: 20 dimensions}
  small heterophilic no loss:
    {<<: [*small, &no_loss {graph_loss_weight: 0, label: no graph loss}], models: GCN-dDGM*-EHS}
  large heterophilic no loss: {<<: [*large, *no_loss], models: GCN-dDGM*-EHS}
  homophilic no loss: {<<: [*five, *no_loss], models: GCN-dDGM-EHS}
  fixed graphs: {datasets: *nine, models: [GCN-random, GCN-kNN, GCN-loops, GCN-Jaccard], knn_metric: cosine}
  planted:
    datasets: [planted-e, planted-h, planted-s, planted-hs]
    models: [MLP, GCN-kNN, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-HS]
    dim_counts: total

  modules:
    datasets: [cora, citeseer, pubmed]
    models: [GCN-dDGM-E, GCN-dDGM-EHS, GCN-dDGM*-E, GCN-dDGM*-EHS]
    modules: [1, 2, 3]
  modules on large graphs: {datasets: [physics, cs], models: GCN-dDGM-EHS, modules: [1, 2]}
  modules on heterophilic graphs:
    datasets: &heterophilic [texas, wisconsin, squirrel, chameleon]
    models: [GCN-dDGM*-E, GCN-dDGM*-EHS]
    modules: [1, 2, 3]
  modules on pointclouds: {<<: *clouds, models: [GAT-dDGM*-E, GAT-dDGM*-EHS], modules: [1, 2, 3]}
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
  subgraphs: {datasets: github-subgraphs, models: [MLP, GATv2, GATv2-dDGM-EHS, GATv2-dDGM*-EHS]}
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
  products:
    [small heterophilic, large heterophilic, homophilic, components, pointclouds,
     small heterophilic wide, large heterophilic wide, homophilic wide, components wide, pointclouds wide]
  hyperbolic: [small heterophilic, large heterophilic, homophilic, pointclouds]
  heterophily:
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph,
     small baselines, baselines]
  homophily: &heterophilic_latent
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph]
  modules: [modules, modules on large graphs, modules on heterophilic graphs, modules on pointclouds]
  symbolic: [Tables 5 and 6, Tables 7 and 8]
  pointclouds: pointclouds
  ogb: ogb
  baselines:
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph,
     homophilic, small baselines, baselines, tuned baselines]
  # The flat controls have the recipes' k, so they are compared with products at that k, and not at a chosen one.
  curvature:
    [small heterophilic reference, large heterophilic reference, homophilic reference,
     small heterophilic wide, large heterophilic wide, homophilic wide]
  planted: planted

tables:
  table1: {title: "Table 1: The model spaces", show: formulas}
  table2:
    title: "Table 2: Accuracy on the nine graphs"
    experiments:
      - [small heterophilic, large heterophilic, small baselines, baselines, tuned baselines, small rivals]
      - [homophilic, baselines, tuned baselines, rivals, low-rank rivals]
    datasets: &both [*heterophilic, *homophilic]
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
    experiments: *heterophilic_latent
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
    experiments: [small baselines, small heterophilic reference]
    datasets: texas
    models: [MLP, GCN, GCN-dDGM*-EHS]
  table23:
    title: "Table 23: The networks for ogbn-arxiv"
    show: layers
    experiments: ogb
    datasets: ogbn-arxiv
    models: &for_ogb [MLP, GATv2, GATv2-dDGM-EHS, GATv2-dDGM*-EHS]
  table24:
    title: "Table 24: The networks for ogbn-products"
    show: layers
    experiments: ogb
    datasets: ogbn-products
    models: *for_ogb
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
      - [small heterophilic reference, large heterophilic reference, small heterophilic wide, large heterophilic wide,
         small heterophilic no loss, large heterophilic no loss, fixed graphs, small baselines, baselines,
         tuned baselines]
      - [homophilic reference, homophilic wide, homophilic no loss, fixed graphs, baselines, tuned baselines]
  table_modules:
    title: Several modules on the other datasets
    experiments: [[modules on heterophilic graphs], [modules on pointclouds]]
  table_dimensions: {title: Five components against a flat space as wide, experiments: [components, components wide]}
  table_subgraphs: {title: GitHub in sampled subgraphs, experiments: subgraphs}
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
    experiments: [small heterophilic by k, large heterophilic by k, homophilic by k]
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
