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
    group:
        on_cluster("data")
    conda:
        "../envs/lgi.yaml"
    resources:
        mem_mb=megabytes(preparation_cost),
        runtime=minutes(preparation_cost),
    shell:
        command("prepare", '"$LGI_STUDY" {wildcards.dataset:q} {wildcards.identity}')


rule describe:
    input:
        data=rules.prepare.output.data,
    output:
        facts="results/data/{dataset}/{identity}.json",
    log:
        "results/logs/describe/{dataset}/{identity}.log",
    group:
        on_cluster("data")
    conda:
        "../envs/lgi.yaml"
    resources:
        mem_mb=megabytes(preparation_cost),
        runtime=minutes(preparation_cost),
    shell:
        command("describe", '"$LGI_STUDY" {wildcards.dataset:q} {output.facts:q}')


rule geometry:
    input:
        data=rules.prepare.output.data,
    output:
        findings="results/data/{dataset}/{identity}/geometry.json",
        embeddings="results/data/{dataset}/{identity}/geometry.npz",
    log:
        "results/logs/geometry/{dataset}/{identity}.log",
    group:
        on_cluster("data")
    conda:
        "../envs/lgi.yaml"
    resources:
        mem_mb=megabytes(deriving_cost),
        runtime=minutes(deriving_cost),
    shell:
        command("geometry", '"$LGI_STUDY" {wildcards.dataset:q}')


# ancient() marks the object that it is given, so without str() the rules above would never see new data either.
rule map_graph:
    input:
        data=ancient(str(rules.prepare.output.data)),
    output:
        graph=directory("results/data/{dataset}/{identity}/{edges}/graph"),
    log:
        "results/logs/map_graph/{dataset}/{identity}-{edges}.log",
    conda:
        "../envs/lgi.yaml"
    resources:
        mem_mb=megabytes(preparation_cost),
        runtime=minutes(preparation_cost),
    shell:
        command("map_graph", "{input.data:q} {wildcards.edges} {output.graph:q}")


rule subgraphs:
    input:
        graph=ancient(rules.map_graph.output.graph),
    output:
        subgraphs=directory("results/data/{dataset}/{identity}/{edges}/subgraphs-{digest}"),
    log:
        "results/logs/subgraphs/{dataset}/{identity}-{edges}-{digest}.log",
    conda:
        "../envs/lgi.yaml"
    resources:
        mem_mb=megabytes(sampling_cost),
        runtime=minutes(sampling_cost),
    params:
        batching=lambda wildcards, output: SUBGRAPH_SETS[str(output.subgraphs)],
    shell:
        command("subgraphs", '{input.graph:q} {params.batching:q} "$LGI_SUBGRAPH_BYTES" {output.subgraphs:q}')


# Ollivier-Ricci curvature, node2vec encodings and METIS parts.
rule derive:
    input:
        data=ancient(str(rules.prepare.output.data)),
    output:
        arrays="results/data/{dataset}/{identity}/derived/{kind}-{digest}.npz",
    log:
        "results/logs/derive/{dataset}/{identity}-{kind}-{digest}.log",
    conda:
        "../envs/lgi.yaml"
    resources:
        mem_mb=megabytes(deriving_cost),
        runtime=minutes(deriving_cost),
    params:
        options=lambda wildcards, output: DERIVED[str(output.arrays)],
    shell:
        command("derive", "{input.data:q} {wildcards.kind} {params.options:q} {output.arrays:q}")


# For clusters whose compute nodes are offline: everything that the study takes from the network.
rule fetch:
    input:
        downloads(),
    localrule: True


rule datasets:
    input:
        descriptions(STUDY),
    localrule: True


rule geometries:
    input:
        geometry_paths(STUDY),
    localrule: True
