rule time:
    input:
        data=timed_data,
    output:
        table="results/timings/{timing}.csv",
    log:
        "results/logs/time/{timing}.log",
    conda:
        "../envs/lgi.yaml"
    threads: workflow.cores  # all of them, so that no other job runs beside it
    params:
        name=lambda wildcards: TIMINGS[wildcards.timing].digest,
    shell:
        command("timing", '"$LGI_STUDY" {params.name} {output.table:q} --device "$LGI_DEVICE" --threads {threads}')


rule collect_timings:
    input:
        tables=timing_tables(),
    output:
        timings=f"{RESULTS}/timings.csv",
    log:
        f"results/logs/{STUDY.name}/collect_timings.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    shell:
        command("collect_timings", "{output.timings:q} {input.tables:q}")
