# Defaults. Override any with: snakemake --config key=value
study: quickstart # a name in config/studies, or the path of a study file
mirror: null # a folder searched before any download; also the variable LGI_MIRROR
device: auto # auto, cpu or cuda
threads: 1 # per training job; small graphs train fastest as many one-thread jobs
jobs_per_gpu: 1 # on a workstation, the jobs that take turns on one GPU
side_by_side: 1 # the seeds that a job trains at once, to fill a GPU
checkpoint_seconds: 60 # between a run's checkpoints
job_hours: 12 # the longest time limit that a cluster job asks for
redo: nothing # other-code: repeat the timings that another version of lgi/ made
reuse: nothing # recorded: take the runs in results/recorded as done; or the path of a clone that has them
accept_terms: [] # datasets whose terms of use you accept, as in accept_terms=tadpole
include_restricted: [] # datasets with terms whose single rows a report may draw and lgi merge may copy
subgraph_gb: 4 # the disk that a study's stored subgraphs may take; the rest are sampled while training
