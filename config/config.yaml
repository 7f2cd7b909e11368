# Defaults. Override any with: snakemake --config key=value
study: quickstart # a name in config/studies, or the path of a study file
mirror: null # a folder searched before any download; also the variable LGI_MIRROR
device: auto # auto, cpu or cuda
threads: 1 # per training job; small graphs train fastest as many one-thread jobs
redo: nothing # other-code: train again the runs that another version of lgi/ made
