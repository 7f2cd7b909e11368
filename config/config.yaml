# Defaults. Override any with: snakemake --config key=value
study: quickstart # a name in config/studies, or the path of a study file
mirror: null # a folder searched before any download; also the variable LGI_MIRROR
device: auto # auto, cpu or cuda
threads: 1 # per training job; small graphs train fastest as many one-thread jobs
redo: nothing # other-code: train again the runs that another version of lgi/ made
accept_terms: [] # datasets whose terms of use you accept, as in accept_terms=tadpole
subgraph_gb: 4 # the disk that a study's stored subgraphs may take; the rest are sampled while training
