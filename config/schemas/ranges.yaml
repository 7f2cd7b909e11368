# The range from which an experiment's trials draw a setting.
type: object
additionalProperties: false
required: [from, to]
properties:
  from: {type: number}
  to: {type: number}
  log: {type: boolean, description: Draw uniformly in the logarithm.}
