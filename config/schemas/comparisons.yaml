# One check of a claim under a study's `comparisons`.
type: object
required: [experiments, first]
properties:
  title: {type: string}
  experiments: &names {type: [array, string], minItems: 1, items: {type: string}}
  datasets: *names
  first: {type: string, description: "A row's label, such as 'PRAT, fixed'."}
  measure: {type: string, description: A column of runs.csv. By default test_score.}
  second: {<<: *names, description: "The row that it should beat, or several, of which each fold takes the best."}
  second_measure: {type: string, description: The second's column. By default the first's.}
  published: {type: string, description: A model of reports/published.csv that it should come within a deviation of.}
  above: {type: number, description: A level that it should pass.}
  by: {type: number, description: "The lead that is claimed or, if negative, the most that it may trail by."}
  paper: {type: string, description: The published figures that are shown beside ours.}
