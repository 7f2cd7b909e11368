# One experiment of a study. Its other keys are settings, each checked against its declaration.
type: object
required: [datasets, models]
properties:
  datasets: &names {type: [array, string], minItems: 1, items: {type: string}}
  models: *names
  choose:
    description: Swept settings that are chosen within each fold, on its validation score.
    type: [array, string]
    items: {type: string}
  trials: {type: integer, minimum: 1, maximum: 10000, description: Random draws of the ranges and of the lists under choose.}
  label: {type: string, description: Follows each model's name in tables.}
  draw:
    description: The models whose latent graphs are drawn. By default all, but only the largest of several signatures.
    type: [array, string]
    items: {type: string}
  seeds:
    description: How many seeds, counted from 0, or a list of them. By default 10.
    type: [integer, array]
    minimum: 1
    maximum: 10000
    minItems: 1
    uniqueItems: true
    items: {type: integer, minimum: 0, maximum: 1000000000}
