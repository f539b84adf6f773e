# Figures from their tables, and the tables that gather the whole run.

PLOTS = FIGURES | {"benchmark": "estimates.benchmark"}


rule plot:
    input:
        "results/figures/{figure}.tsv",
    output:
        report(
            "results/figures/{figure}.png",
            caption="../caption.rst",
            category=lambda wildcards: wildcards.figure.partition("/")[0],
            labels=lambda wildcards: {"figure": wildcards.figure},
        ),
        "results/figures/{figure}.pdf",
    log:
        "results/logs/plot/{figure}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(1000),
        runtime=fixed(10),
    params:
        plot=lambda wildcards: PLOTS[wildcards.figure],
        caption=lambda wildcards: CAPTIONS[PLOTS[wildcards.figure]],
        code=plot_code,
    script:
        "../../scripts/plot.py"


rule claims:
    input:
        CLAIMS,
    output:
        report("results/claims.tsv", category="answers"),
    log:
        "results/logs/claims.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        columns=["paper", "claim", "dataset", "data", "expected", "measured", "verdict"],
    script:
        "../../scripts/stack.py"


rule summary:
    input:
        RECORDS,
    output:
        report("results/summary.tsv", category="answers"),
    log:
        "results/logs/summary.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        expected=EXPECTED,
        code=code("summary"),
    script:
        "../../scripts/summary.py"


rule report_page:
    input:
        template=ROOT / "workflow/report.html.jinja",
        claims="results/claims.tsv",
        records=RECORDS,
        figures=[f"results/figures/{name}.png" for name in FIGURES],
    output:
        "results/report.html",
    log:
        "results/logs/report_page.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        captions={name: CAPTIONS[plot] for name, plot in FIGURES.items()},
        expected=EXPECTED,
        examples=[each.name for each in COMPARED if each.data == "synthetic"],
        code=code("report"),
    script:
        "../../scripts/report.py"
