# A study file. Each named entry of a section is checked against the schema of that section's name.
type: object
additionalProperties: false
properties:
  title: {type: string}
  description: {type: string}
  datasets: {type: object}
  experiments: {type: object}
  timings: {type: object}
