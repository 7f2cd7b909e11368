type: object
additionalProperties: false
properties:
  study: {type: [string, integer], description: "A name in config/studies, or the path of a study file."}
  mirror: {type: [string, "null"], description: A folder searched before any download.}
  device: {enum: [auto, cpu, cuda], description: Where to train.}
  threads: {type: integer, minimum: 1, description: Threads per training job.}
  jobs_per_gpu: {type: integer, minimum: 1, maximum: 64, description: Jobs that share each GPU of a workstation.}
  # Each run needs a CUDA stream of its own, and torch has 32.
  side_by_side: {type: integer, minimum: 1, maximum: 16, description: The seeds that a job trains at once.}
  checkpoint_seconds: {type: number, minimum: 0, description: The time between a run's checkpoints.}
  job_hours: {type: number, exclusiveMinimum: 0, description: The longest time limit that a cluster job asks for.}
  redo: {enum: [nothing, other-code], description: Which finished timings to repeat.}
  reuse: {type: string, minLength: 1, description: "nothing, recorded, or the path of a clone whose recorded runs count as done."}
  accept_terms: {type: [string, array], items: {type: string}, description: Datasets whose terms of use are accepted.}
  include_restricted: {type: [string, array], items: {type: string}, description: Datasets with terms whose single rows a report may draw and lgi merge may copy.}
  subgraph_gb: {type: number, minimum: 0, description: The disk that a study's stored subgraphs may take.}
