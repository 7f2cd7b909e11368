rule mesh:
    input:
        geometry=ancient(ROOT / "config/flow/nose.geo"),
    output:
        mesh="results/flow/{dataset}/{size}{case}/mesh.su2",
    log:
        "results/logs/mesh/{dataset}/{size}{case}.log",
    group:
        on_cluster("flow")
    conda:
        "../envs/cfd.yaml"
    resources:
        mem_mb=megabytes(flow_cost),
        runtime=minutes(flow_cost),
    shell:
        "gmsh -2 {input.geometry:q} -setnumber size {wildcards.size} -format su2 -o {output.mesh:q}.part "
        "> {log:q} 2>&1 && mv {output.mesh:q}.part {output.mesh:q}"


rule solve:
    input:
        case=ancient(ROOT / "config/flow/nose.cfg"),
        mesh=rules.mesh.output.mesh,
    output:
        solution=directory("results/flow/{dataset}/{size}{case}/solution"),
    log:
        "results/logs/solve/{dataset}/{size}{case}.log",
    group:
        on_cluster("flow")
    conda:
        "../envs/cfd.yaml"
    resources:
        mem_mb=megabytes(flow_cost),
        runtime=minutes(flow_cost),
    shell:
        "mkdir -p {output.solution:q}.part && cp {input.case:q} {output.solution:q}.part && "
        "(cd {output.solution:q}.part && SU2_CFD nose.cfg) 2>&1 | tee {log:q} | "
        "grep --line-buffered -E '^[|] *[0-9]+[|]|rror' && mv {output.solution:q}.part {output.solution:q}"
