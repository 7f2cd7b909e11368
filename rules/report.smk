rule layers:
    input:
        data=lambda wildcards: sized_by_their_data(LAYER_TABLES[wildcards.digest]),
    output:
        layers="results/jobs/.layers-{digest}.json",
    log:
        "results/logs/layers/{digest}.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    params:
        code=source_fingerprint(),
    shell:
        command("layers", '"$LGI_STUDY" {output.layers:q}')


rule tables:
    input:
        runs=rules.collect.output.runs,
        timings=rules.collect_timings.output.timings,
        descriptions=descriptions(STUDY),
        geometries=geometry_paths(STUDY),
        layers=layer_lists(STUDY),
        sources=report_sources(),
    output:
        summary=report(
            f"{REPORTS}/tables/summary.csv", caption="../reports/templates/captions/summary.rst", category="Results"
        ),
    log:
        f"results/logs/{STUDY.name}/tables.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    params:
        code=source_fingerprint(),
        study=STUDY.digest,
    shell:
        command("tables", '"$LGI_STUDY" {input.runs:q} {input.timings:q} {output.summary:q}')


rule figures:
    input:
        runs=rules.collect.output.runs,
        timings=rules.collect_timings.output.timings,
        data=prepared_datasets(),
        descriptions=descriptions(STUDY),
        geometries=geometry_paths(STUDY),
        sources=report_sources(),
    output:
        figures=report(
            directory(f"{REPORTS}/figures"),
            patterns=["{name}.png"],
            caption="../reports/templates/captions/figure.rst",
            category="Figures",
        ),
    log:
        f"results/logs/{STUDY.name}/figures.log",
    conda:
        "../envs/lgi.yaml"
    threads: 4
    resources:
        mem_mb=megabytes(drawing_cost),
        runtime=minutes(drawing_cost),
    shell:
        command("figures", '"$LGI_STUDY" {input.runs:q} {input.timings:q} {output.figures:q} --threads {threads}')


rule report:
    input:
        runs=rules.collect.output.runs,
        timings=rules.collect_timings.output.timings,
        summary=rules.tables.output.summary,
        figures=rules.figures.output.figures,
    output:
        page=report(f"{REPORTS}/index.html", caption="../reports/templates/captions/page.rst", category="Report"),
    log:
        f"results/logs/{STUDY.name}/report.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    shell:
        command("report", '"$LGI_STUDY" {input.runs:q} {input.timings:q} {output.page:q}')


# One table or figure, with only the runs that it needs.
rule part:
    input:
        needs=needs_of_part,
        sources=report_sources(),
    output:
        folder=directory(f"{REPORTS}/parts/{{part,\\w+}}"),
    log:
        f"results/logs/{STUDY.name}/parts/{{part}}.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    params:
        code=source_fingerprint(),
        study=STUDY.digest,
        device=CONFIG.device,
    shell:
        command("part", '"$LGI_STUDY" {wildcards.part} {output.folder:q} --device {params.device}')


for exhibit in STUDY.exhibits:

    rule:
        name:
            exhibit.name
        input:
            f"{REPORTS}/parts/{exhibit.name}",
        localrule: True
