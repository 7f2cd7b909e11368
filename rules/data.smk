rule download:
    output:
        raw=directory("results/raw/{dataset}"),
    log:
        "results/logs/download/{dataset}.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    shell:
        command("download", '{wildcards.dataset:q} {output.raw:q} "$LGI_MIRROR"')


rule prepare:
    input:
        raw=raw_files,
    output:
        data="results/data/{dataset}/{identity}.npz",
    log:
        "results/logs/prepare/{dataset}/{identity}.log",
    conda:
        "../envs/lgi.yaml"
    shell:
        command("prepare", "{wildcards.dataset:q} {output.data:q} results/raw/{wildcards.dataset:q}")
