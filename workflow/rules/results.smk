# Figures from their tables, and the tables that gather the whole run.


rule plot:
    input:
        "results/figures/{figure}.tsv",
    output:
        "results/figures/{figure}.png",
        "results/figures/{figure}.pdf",
    log:
        "results/logs/plot/{figure}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=10,
    params:
        plot=lambda wildcards: FIGURES[wildcards.figure],
        code=plot_code,
    script:
        "../../scripts/plot.py"


rule claims:
    input:
        CLAIMS,
    output:
        "results/claims.tsv",
    log:
        "results/logs/claims.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        columns=["paper", "claim", "dataset", "data", "expected", "measured", "verdict"],
    script:
        "../../scripts/stack.py"
