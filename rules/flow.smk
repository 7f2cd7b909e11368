rule mesh:
    input:
        geometry=ancient(ROOT / "config/flow/nose.geo"),
    output:
        mesh="results/flow/{dataset}/{size}/mesh.su2",
    log:
        "results/logs/mesh/{dataset}/{size}.log",
    conda:
        "../envs/cfd.yaml"
    shell:
        "gmsh -2 {input.geometry:q} -setnumber size {wildcards.size} -format su2 -o {output.mesh:q} > {log:q} 2>&1"


rule solve:
    input:
        case=ancient(ROOT / "config/flow/nose.cfg"),
        mesh=rules.mesh.output.mesh,
    output:
        solution=directory("results/flow/{dataset}/{size}/solution"),
    log:
        "results/logs/solve/{dataset}/{size}.log",
    conda:
        "../envs/cfd.yaml"
    shell:
        "mkdir -p {output.solution:q} && cp {input.case:q} {output.solution:q} && "
        "(cd {output.solution:q} && SU2_CFD nose.cfg) 2>&1 | tee {log:q} | grep --line-buffered -E '^[|] *[0-9]+[|]|rror'"
