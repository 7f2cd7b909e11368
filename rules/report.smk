rule tables:
    input:
        runs=rules.collect.output.runs,
        sources=report_sources(),
    output:
        summary=f"{REPORTS}/tables/summary.csv",
    log:
        f"results/logs/{STUDY.name}/tables.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    shell:
        command("tables", "{input.runs:q} {output.summary:q}")


rule figures:
    input:
        runs=rules.collect.output.runs,
        timings=rules.collect_timings.output.timings,
        data=prepared_datasets(),
        sources=report_sources(),
    output:
        figures=directory(f"{REPORTS}/figures"),
    log:
        f"results/logs/{STUDY.name}/figures.log",
    conda:
        "../envs/lgi.yaml"
    shell:
        command("figures", '"$LGI_STUDY" {input.runs:q} {input.timings:q} {output.figures:q}')


rule report:
    input:
        runs=rules.collect.output.runs,
        summary=rules.tables.output.summary,
        figures=rules.figures.output.figures,
        timings=rules.collect_timings.output.timings,
        descriptions=descriptions(),
        sources=report_sources(),
    output:
        page=f"{REPORTS}/index.html",
    log:
        f"results/logs/{STUDY.name}/report.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    params:
        code=source_fingerprint(),
        study=STUDY.digest,
    shell:
        command(
            "report",
            '"$LGI_STUDY" {input.runs:q} {input.summary:q} {input.timings:q} {input.figures:q} {output.page:q}',
        )
