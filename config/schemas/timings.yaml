# One timing of a study: every combination of the listed values is a case.
type: object
additionalProperties: false
required: [measure, data]
properties:
  description: {type: string}
  measure: {enum: [sampling, epoch, network, feature]}
  data: &names {type: [array, string], minItems: 1, items: {type: string}}
  models: *names
  methods: *names
  nodes: {type: [integer, array], minimum: 100, maximum: 100000000, minItems: 1, items: {type: integer, minimum: 100, maximum: 100000000}}
  modules: {type: [integer, array], minimum: 1, maximum: 3, minItems: 1, items: {type: integer, minimum: 1, maximum: 3}}
  k: {type: [integer, array], minimum: 1, maximum: 1000, minItems: 1, items: {type: integer, minimum: 1, maximum: 1000}}
  temperature: {type: [number, array], minimum: 0, minItems: 1, items: {type: number, minimum: 0}}
  settings: {type: object, description: Settings of the networks that are timed.}
  clock: {enum: [wall, cpu], description: cpu is CPU time on one thread.}
  repeats: {type: integer, minimum: 1, maximum: 100, description: The fewest repeats of a case.}
  seconds: {type: number, minimum: 0, description: The time spent on a case's repeats.}
  most_seconds: {type: number, exclusiveMinimum: 0, description: The cap on a case's time.}
  most_gb: {type: number, exclusiveMinimum: 0, description: The cap on a case's main memory.}
