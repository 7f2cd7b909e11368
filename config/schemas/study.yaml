# A study file. Each named entry of a section is checked against a schema of its own.
type: object
additionalProperties: false
properties:
  extends: {type: string, description: "A built-in study, from which this one takes all that it does not give."}
  leave_out: {type: [array, string], items: {type: string}, description: "Experiments, tables and figures of that study."}
  title: {type: string}
  description: {type: string}
  limits: {type: array, items: {type: string}, description: What the study leaves out.}
  geometry: {type: [boolean, array, string], items: {type: string}, description: The datasets whose geometry is reported.}
  keep_networks: {type: boolean, description: "Whether runs keep the weights, graph and embedding of their scored epoch."}
  datasets: {type: object}
  models: {type: object, description: Models of the study's own. They run its author's code.}
  settings: {type: object, description: Values for every experiment that does not give its own.}
  experiments: {type: object}
  timings: {type: [object, string], description: Or the name of the built-in study whose timings it shares.}
  tables: {type: object}
  figures: {type: object}
  comparisons: {type: object, description: "Claims of the study's own, each with its checks."}
  claims:
    description: For each of the paper's claims, the experiments or timings that test it.
    type: object
    additionalProperties: false
    properties:
      products: &tests {type: [array, string], items: {type: string}}
      hyperbolic: *tests
      heterophily: *tests
      homophily: *tests
      modules: *tests
      symbolic: *tests
      pointclouds: *tests
      ogb: *tests
      baselines: {<<: *tests, description: "Latent-graph models, and MLPs and GCNs with and without `choose`."}
      curvature: {<<: *tests, description: "Products, and E with as many dimensions."}
      planted: {<<: *tests, description: Signatures of equal total dimension on the planted datasets.}
