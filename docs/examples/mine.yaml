title: My model against the paper's

models:
  Mine: {file: my_model.py, build: Net, settings: {depth: 2, epochs: 100}}
  Forest: {estimator: sklearn.ensemble.RandomForestClassifier, settings: {n_estimators: 100}}

experiments:
  main:
    datasets: [texas, cora]
    models: [Mine, Forest, MLP, GCN-dDGM*-EHS]
    depth: [1, 2]
    choose: depth

comparisons:
  Mine beats the MLP and dDGM*:
    - {experiments: main, first: Mine, second: MLP}
    - {experiments: main, first: Mine, second: GCN-dDGM*-EHS}

tables:
  table1: {title: Test accuracy, experiments: main}
