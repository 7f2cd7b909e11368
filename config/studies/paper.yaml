title: Latent graph inference on product manifolds
keep_networks: false
description: >-
  Every table and figure of arXiv 2211.16199, at the paper's epochs, with the controls that could refute its method.
limits:
  - The paper's flow field is unpublished. A computed rocket nose stands in for it.
  - The paper does not list the signatures of each table. Products here are HH, SS, EH, ES, HS, EHH and EHS.
  - The paper does not list its values of k. Each fold chooses among four, except on PubMed, CS and Physics, which have 5.
  - The OGB graphs use their official splits, which the paper probably did not, and five seeds. Molecules have three seeds.
  - Table 2 has the five rivals on four graphs. On Cora and CiteSeer, Pro-GNN lowers its singular values once in 5 epochs.
    LDS trains its graph on half of the validation labels.
  - The tuned and the strong baselines stop after 200 epochs without a better validation score. No dDGM model stops early.
  - The dDGM models scale PubMed's features, and centre the reward of molecules. Those readings were chosen on the validation
    scores of PubMed and QM9 themselves.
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
  citation: {<<: &citation {datasets: [cora, citeseer]}, models: *unstarred, k: &ks [3, 5, 7, 10], choose: k}
  citation by k: {<<: *citation, models: *unstarred, k: *ks}
  citation by k without the graph: {<<: *citation, models: *starred, k: *ks}
  large homophilic: {<<: &three {datasets: [pubmed, cs, physics]}, models: *unstarred}
  large homophilic without the graph: {<<: *three, models: *starred}
  large homophilic by k: {<<: *three, models: &four [GCN-dDGM-E, GCN-dDGM-EHS, GCN-dDGM*-E, GCN-dDGM*-EHS], k: [3, 5]}
  pubmed as stored:
    {datasets: pubmed, models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EHS], features: raw, label: unscaled}
  pubmed standardised: {datasets: pubmed, models: GCN-dDGM-E, features: standardize, label: standardised}
  pubmed as stored wide: {datasets: pubmed, models: GCN-dDGM-E, features: raw, dim: 12, label: "12 dimensions, unscaled"}
  pointclouds:
    <<: &clouds {datasets: [tadpole, aero]}
    models:
      [MLP, GAT-dDGM*-E, GAT-dDGM*-H, GAT-dDGM*-S, GAT-dDGM*-HH, GAT-dDGM*-SS, GAT-dDGM*-EH, GAT-dDGM*-ES,
       GAT-dDGM*-HS, GAT-dDGM*-EHH, GAT-dDGM*-EHS]
    k: [3, 7]
    choose: k

  small baselines: {<<: *small, models: [MLP, GCN]}
  baselines: {<<: &seven {datasets: [squirrel, chameleon, cora, citeseer, pubmed, cs, physics]}, models: [MLP, GCN]}
  small rivals: {<<: *small, models: [LDS, IDGL, IDGL-ANCH, Pro-GNN, Pro-GNN-fs]}
  rivals: {<<: *citation, models: [LDS, IDGL, IDGL-ANCH]}
  low-rank rivals: {<<: *citation, models: [Pro-GNN, Pro-GNN-fs], shrink_every: 5, label: shrinking rarely}

  small tuned baselines:
    <<:
      - *small
      - &tuned {label: tuned, dropout: [0, 0.5], width: [32, 128], features: [raw, row_sum], choose: [dropout, width, features]}
    models: [MLP, GCN]
    patience: 200
  tuned baselines: {<<: [*seven, *tuned], models: [MLP, GCN], patience: 200}
  tuned on pointclouds:
    <<: [*clouds, &tuned_less {label: tuned, dropout: [0, 0.5], width: [32, 128], choose: [dropout, width]}]
    models: MLP
    patience: 200
  small heterophilic tuned: {<<: [*small, *tuned], models: GCN-dDGM*-EHS}
  large heterophilic tuned: {<<: [*large, *tuned], models: GCN-dDGM*-EHS}
  citation tuned: {<<: [*citation, *tuned], models: GCN-dDGM-EHS}
  large homophilic tuned: {<<: [*three, *tuned_less], models: GCN-dDGM-EHS}
  pointclouds tuned: {<<: [*clouds, *tuned_less], models: GAT-dDGM*-EHS}
  small heterophilic wide tuned: {<<: [&flat {dim: 12, label: "12 dimensions, tuned"}, *small, *tuned], models: GCN-dDGM*-E}
  large heterophilic wide tuned: {<<: [*flat, *large, *tuned], models: GCN-dDGM*-E}
  citation wide tuned: {<<: [*flat, *citation, *tuned], models: GCN-dDGM-E}
  pointclouds wide tuned: {<<: [*flat, *clouds, *tuned_less], models: GAT-dDGM*-E}

  # The GCN of Luo et al. On the three large graphs it has their width, dropout and rate, and elsewhere it searches.
  small strong:
    <<:
      - *small
      - &strong
        {models: GCN, label: "strong, tuned", backbone: skip, activation: relu, symmetrize: true, weight_decay: 5.0e-4, patience: 200}
      - &searched {width: [64, 256], dropout: [0.3, 0.7], lr: [1.0e-3, 1.0e-2], choose: [width, dropout, lr]}
  strong: {<<: [*strong, *searched], datasets: [squirrel, chameleon, cora, citeseer]}
  strong on pubmed: {<<: *strong, datasets: pubmed, width: 256, dropout: 0.7, lr: 5.0e-3}
  strong on cs: {<<: [*strong, &coauthor {features: row_sum, dropout: 0.3, lr: 1.0e-3}], datasets: cs, width: 512}
  strong on physics: {<<: [*strong, *coauthor], datasets: physics, width: 64}

  small heterophilic reference: {<<: *small, models: GCN-dDGM*-EHS}
  large heterophilic reference: {<<: *large, models: GCN-dDGM*-EHS}
  homophilic reference: {<<: &five {datasets: &homophilic [cora, citeseer, pubmed, cs, physics]}, models: GCN-dDGM-EHS}
  small heterophilic wide: {<<: [*small, &wide {dim: 12, label: 12 dimensions}], models: GCN-dDGM*-E}
  large heterophilic wide: {<<: [*large, *wide], models: GCN-dDGM*-E}
  homophilic wide: {<<: [*five, *wide], models: GCN-dDGM-E}
  pointclouds wide: {<<: [*clouds, *wide], models: GAT-dDGM*-E}
  components wide: {datasets: cs, models: GCN-dDGM-E, dim: 20, label: 20 dimensions}
  small heterophilic no loss:
    {<<: [*small, &no_loss {graph_loss_weight: 0, label: no graph loss}], models: GCN-dDGM*-EHS}
  large heterophilic no loss: {<<: [*large, *no_loss], models: GCN-dDGM*-EHS}
  homophilic no loss: {<<: [*five, *no_loss], models: GCN-dDGM-EHS}
  small fixed graphs: {<<: [*small, &fixed {models: [GCN-random, GCN-kNN, GCN-loops, GCN-Jaccard], knn_metric: cosine}]}
  fixed graphs: {<<: [*seven, *fixed]}
  planted:
    datasets: [planted-e, planted-h, planted-s, planted-hs]
    models: [MLP, GCN-kNN, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-HS]
    dim_counts: total

  modules: {datasets: [cora, citeseer, pubmed], models: *four, modules: [1, 2, 3]}
  modules on large graphs: {datasets: [physics, cs], models: GCN-dDGM-EHS, modules: [1, 2]}
  modules on small heterophilic: {<<: [*small, &several {models: [GCN-dDGM*-E, GCN-dDGM*-EHS], modules: [1, 2, 3]}]}
  modules on large heterophilic: {<<: [*large, *several]}
  modules on pointclouds: {<<: *clouds, models: [GAT-dDGM*-E, GAT-dDGM*-EHS], modules: [1, 2, 3]}
  components:
    datasets: cs
    models:
      [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EH, GCN-dDGM-EHS, GCN-dDGM-EHHS, GCN-dDGM-EHSS, GCN-dDGM-EHHSS]
  ogb:
    datasets: [ogbn-arxiv, ogbn-products]
    models:
      [MLP, GATv2, GATv2-dDGM-E, GATv2-dDGM-H, GATv2-dDGM-S, GATv2-dDGM-EH, GATv2-dDGM-EHS, GATv2-dDGM*-E, GATv2-dDGM*-H,
       GATv2-dDGM*-S, GATv2-dDGM*-EHS]
    protocol: official
    seeds: 5
  subgraphs: {datasets: github-subgraphs, models: [MLP, GATv2, GATv2-dDGM-EHS, GATv2-dDGM*-EHS]}
  molecules:
    datasets: [qm9, alchemy]
    models: [MLP, GCN, GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EH, GCN-dDGM-EHS]
    seeds: 3
  molecules uncentred: {datasets: qm9, models: [GCN-dDGM-E, GCN-dDGM-EHS], seeds: 3, reward: own, label: uncentred}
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
  products: [small heterophilic, large heterophilic, citation, large homophilic, components, pointclouds]
  hyperbolic: [small heterophilic, large heterophilic, citation, large homophilic, pointclouds]
  heterophily:
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph,
     small baselines, baselines]
  homophily: &heterophilic_latent
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph]
  modules:
    [modules, modules on large graphs, modules on small heterophilic, modules on large heterophilic, modules on pointclouds]
  symbolic: [Tables 5 and 6, Tables 7 and 8]
  pointclouds: pointclouds
  ogb: [ogb, subgraphs]
  baselines:
    [small heterophilic, large heterophilic, small heterophilic with the graph, large heterophilic with the graph, citation,
     large homophilic, large homophilic without the graph, small heterophilic tuned, large heterophilic tuned, citation tuned,
     large homophilic tuned, small baselines, baselines, small tuned baselines, tuned baselines, small strong, strong,
     strong on pubmed, strong on cs, strong on physics]
  # Each product meets the flat control that has its k, so a chosen k favours neither.
  curvature:
    [small heterophilic, large heterophilic, citation, large homophilic, components, pointclouds,
     small heterophilic wide, large heterophilic wide, homophilic wide, components wide, pointclouds wide]
  planted: planted

tables:
  table1: {title: "Table 1: The model spaces", show: formulas}
  table2:
    title: "Table 2: Accuracy on the nine graphs"
    experiments:
      - [small heterophilic, large heterophilic, small heterophilic tuned, large heterophilic tuned, small baselines, baselines,
         small tuned baselines, tuned baselines, small strong, strong, small rivals]
      - [citation, large homophilic, citation tuned, large homophilic tuned, baselines, tuned baselines, strong,
         strong on pubmed, strong on cs, strong on physics, rivals, low-rank rivals]
    datasets: &both [[texas, wisconsin, squirrel, chameleon], *homophilic]
    best: true
    published: [Table 2, LDS, IDGL, Pro-GNN]
  table3:
    title: "Table 3: Latent homophily"
    show: homophily
    experiments: [small heterophilic, large heterophilic]
    published: Table 3
  table4:
    title: "Table 4: Pointclouds"
    experiments: [pointclouds, pointclouds wide, pointclouds tuned, tuned on pointclouds]
    best: true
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
    experiments: &by_k
      - [citation by k, citation by k without the graph]
      - [large homophilic, large homophilic without the graph, large homophilic by k]
    models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S]
  table14:
    title: "Table 14: Products against k, without the input graph"
    experiments: *by_k
    models:
      [GCN-dDGM*-HH, GCN-dDGM*-SS, GCN-dDGM*-EH, GCN-dDGM*-ES, GCN-dDGM*-HS, GCN-dDGM*-EHH, GCN-dDGM*-EHS]
  table15:
    title: "Table 15: Products against k, with the input graph"
    experiments: *by_k
    models: [GCN-dDGM-HH, GCN-dDGM-SS, GCN-dDGM-EH, GCN-dDGM-ES, GCN-dDGM-HS, GCN-dDGM-EHH, GCN-dDGM-EHS]
  table16: {title: "Table 16: Up to five components on CS", experiments: components, published: Table 16}
  table17:
    title: "Table 17: dDGM and dDGM* on heterophilic graphs"
    experiments: *heterophilic_latent
    best: true
  table18: {title: "Table 18: ogbn-arxiv", experiments: ogb, datasets: ogbn-arxiv, published: Table 18}
  table19: {title: "Table 19: ogbn-products", experiments: ogb, datasets: ogbn-products, published: Table 19}
  table20: {title: "Table 20: QM9", experiments: [molecules, molecules uncentred], datasets: qm9}
  table20_alchemy: {title: "Table 20, continued: Alchemy", experiments: molecules, datasets: alchemy}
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
         small heterophilic no loss, large heterophilic no loss, small fixed graphs, fixed graphs, small baselines, baselines,
         small tuned baselines, tuned baselines]
      - [homophilic reference, homophilic wide, homophilic no loss, fixed graphs, baselines, tuned baselines]
  table_tuned:
    title: The tuned product against its flat control and the tuned baselines
    show: differences
    datasets: [[texas, wisconsin, squirrel, chameleon], *homophilic, [tadpole, aero]]
    experiments:
      - [small heterophilic tuned, large heterophilic tuned, small heterophilic wide tuned, large heterophilic wide tuned,
         small tuned baselines, tuned baselines, small strong, strong]
      - [citation tuned, large homophilic tuned, citation wide tuned, tuned baselines, strong, strong on pubmed, strong on cs,
         strong on physics]
      - [pointclouds tuned, pointclouds wide tuned, tuned on pointclouds]
  table_pubmed:
    title: PubMed with and without the scaling of its features
    experiments: [large homophilic, homophilic wide, pubmed standardised, pubmed as stored, pubmed as stored wide]
    datasets: pubmed
    models: [GCN-dDGM-E, GCN-dDGM-H, GCN-dDGM-S, GCN-dDGM-EHS]
  table_modules:
    title: Several modules on the other datasets
    experiments: [[modules on small heterophilic, modules on large heterophilic], [modules on pointclouds]]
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
    epochs: &four_epochs [1, 100, 500, 1000]
    published: Figure 10
  figure11:
    title: "Figure 11: Chameleon over epochs"
    experiments: drawn chameleon
    models: GCN-dDGM*-ES
    k: 5
    epochs: *four_epochs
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
    experiments: [small heterophilic by k, large heterophilic by k, citation by k, large homophilic by k]
    models: *four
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
