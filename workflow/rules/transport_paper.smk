# "Measuring the Data".

TRANSPORT = SETTINGS["transport_paper"]
TRANSPORT_FIGURES = {
    "figure1": "transport.surface",
    "figure2": "transport.steps",
    "figure3": "transport.data",
    "figure4": "koopman.charts",
    "spectra": "transport.spectra",
    "sweeps": "transport.sweeps",
    "comparison": "transport.comparison",
    "reconstruction": "koopman.reconstruction",
    "fields": "koopman.fields",
}
COMPARED = []

if "transport" in SETTINGS["papers"]:
    COMPARED += [SELECTED[name] for name in TRANSPORT["datasets"]]
    FIGURES |= {f"transport/{name}": plot for name, plot in TRANSPORT_FIGURES.items()}
    CLAIMS += [f"results/claims/transport-{part}.tsv" for part in ("tangents", "comparison", "charts", "fields")]


rule transport_tangents:
    output:
        surface="results/figures/transport/figure1.tsv",
        data="results/figures/transport/figure3.tsv",
        spectra="results/figures/transport/spectra.tsv",
        sweeps="results/figures/transport/sweeps.tsv",
        claims="results/claims/transport-tangents.tsv",
    log:
        "results/logs/transport_tangents.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(1000),
        runtime=fixed(10),
    params:
        seed=SEED,
        sweeps=TRANSPORT["sweeps"],
        code=code("transport_tangents"),
    script:
        "../../scripts/transport_tangents.py"


rule transport_charts:
    output:
        steps="results/figures/transport/figure2.tsv",
        charts="results/figures/transport/figure4.tsv",
        reconstruction="results/figures/transport/reconstruction.tsv",
        claims="results/claims/transport-charts.tsv",
    log:
        "results/logs/transport_charts.log",
    conda:
        "../../envs/train.yaml"
    threads: 1
    resources:
        mem_mb=fixed(2000),
        runtime=fixed(10),
        gpu=GPUS,
    params:
        seed=SEED,
        device=SETTINGS["device"],
        code=code("transport_charts"),
    script:
        "../../scripts/transport_charts.py"


rule transport_fields:
    output:
        fields="results/figures/transport/fields.tsv",
        claims="results/claims/transport-fields.tsv",
    log:
        "results/logs/transport_fields.log",
    conda:
        "../../envs/train.yaml"
    threads: 1
    resources:
        mem_mb=fixed(2000),
        runtime=fixed(10),
    params:
        seed=SEED,
        code=code("transport_fields"),
    script:
        "../../scripts/transport_fields.py"


rule comparison:
    input:
        samples=[f"results/data/{each.name}/global-raw" for each in COMPARED],
        records=[Task(each.name, each.data, "transport", "global").record for each in COMPARED],
    output:
        table="results/figures/transport/comparison.tsv",
        claims="results/claims/transport-comparison.tsv",
    log:
        "results/logs/comparison.log",
    conda:
        "../../envs/peers.yaml"
    threads: 1
    resources:
        mem_mb=fixed(2000),
        runtime=fixed(10),
    params:
        truths=[each.measuring.expected_dimension for each in COMPARED],
        code=code("comparison"),
    script:
        "../../scripts/comparison.py"
