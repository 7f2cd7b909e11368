EXPORT_KEEP_MEMORY = f"export {' '.join(map('='.join, KEEP_MEMORY.items()))}; "
OUTLAST_SIGTERM = "trap '' TERM; "  # The shell and the log stay while the script saves its work.


rule train:
    input:
        # The digest already covers the data's identity and its reader.
        data=lambda wildcards: [ancient(str(path)) for path in job_for(wildcards).inputs],
        description=user_data_description,
    output:
        receipt=touch(RECEIPT),
    log:
        "results/logs/train/{dataset}/{model}/{digest}/{block}.log",
    group:
        on_cluster("short", is_short)
    conda:
        "../envs/lgi.yaml"
    threads: CONFIG.threads
    resources:
        gpu=one_gpu,
        mem_mb=megabytes(training_cost, one_gpu),
        runtime=minutes(training_cost, one_gpu),
    params:
        setup=lambda wildcards: job_for(wildcards).setup.to_json(),
        seeds=lambda wildcards: list(job_for(wildcards).seeds),
        # A user's model would crash again on a cluster's next try, and must not hold up the study's other outputs.
        status_after_crash=lambda wildcards: 0 if job_for(wildcards).setup.model.method.definition else 1,
    shell:
        EXPORT_KEEP_MEMORY
        + OUTLAST_SIGTERM
        + command(
            "train",
            '{params.setup:q} {params.seeds} --device "$LGI_DEVICE" --threads {threads} '
            '--jobs-per-gpu "$LGI_JOBS_PER_GPU" --checkpoint-seconds "$LGI_CHECKPOINT_SECONDS" '
            '--keep-networks "$LGI_KEEP_NETWORKS"',
            wrapper='bash "$LGI_ROOT/scripts/train_every_seed.sh" {params.status_after_crash} ',
        )


rule collect:
    input:
        receipts=AWAITED,
    output:
        runs=report(f"{RESULTS}/runs.csv", caption="../reports/templates/captions/runs.rst", category="Results"),
    log:
        f"results/logs/{STUDY.name}/collect.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    params:
        study=STUDY.digest,
    shell:
        command("collect", '"$LGI_STUDY" {output.runs:q}')


rule predict:
    input:
        data=lambda wildcards: str(STUDY.datasets[wildcards.dataset].data_path),
        runs=rules.collect.output.runs,
        model=kept_model_of,
    output:
        predictions=f"{RESULTS}/predictions/{{dataset}}.csv",
    log:
        f"results/logs/{STUDY.name}/predict/{{dataset}}.log",
    localrule: True
    conda:
        "../envs/lgi.yaml"
    shell:
        command("predict", "{wildcards.dataset:q} {input.data:q} {input.runs:q} {output.predictions:q} {input.model:q}")


rule keep_model:
    input:
        data=lambda wildcards: str(STUDY.datasets[wildcards.dataset].data_path),
        runs=rules.collect.output.runs,
    output:
        model=f"{RESULTS}/models/{{dataset}}.npz",
    log:
        f"results/logs/{STUDY.name}/keep_model/{{dataset}}.log",
    conda:
        "../envs/lgi.yaml"
    threads: CONFIG.threads
    resources:
        mem_mb=megabytes(final_fit_cost),
        runtime=minutes(final_fit_cost),
    shell:
        command(
            "keep_model", "{wildcards.dataset:q} {input.data:q} {input.runs:q} {output.model:q} --threads {threads}"
        )
