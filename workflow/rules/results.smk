# Figures from their tables, and the tables that gather the whole run.

PLOTS = FIGURES | {"benchmark": "estimates.benchmark"}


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
        plot=lambda wildcards: PLOTS[wildcards.figure],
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


rule summary:
    input:
        RECORDS,
    output:
        "results/summary.tsv",
    log:
        "results/logs/summary.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    params:
        expected={name: entry.settings.get("expected_dimension") for name, entry in ENTRIES.items()},
        code=code("summary"),
    script:
        "../../scripts/summary.py"
