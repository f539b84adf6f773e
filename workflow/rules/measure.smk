# Measure each sample.

for entry in ENTRIES.values():
    for kind in entry.settings["samples"]:
        if "spread" in entry.settings["methods"]:
            FIGURES[f"datasets/{entry.name}/{kind}"] = "spread.profile"
        if "chart" in entry.settings["methods"]:
            FIGURES[f"datasets/{entry.name}/{kind}-chart"] = "koopman.coordinates"
        if "transport" in entry.settings["methods"]:
            RECORDS.append(f"results/transport/{entry.name}/{kind}.json")


rule profile:
    input:
        "results/data/{dataset}/{sample}-{variant}",
    output:
        table="results/profiles/{dataset}/{sample}-{variant}.tsv",
        record="results/profiles/{dataset}/{sample}-{variant}.json",
    log:
        "results/logs/profile/{dataset}/{sample}-{variant}.log",
    conda:
        "../../envs/core.yaml"
    threads: 8
    resources:
        mem_mb=memory(1000),
        runtime=30,
    params:
        code=code("measure_profile"),
    script:
        "../../scripts/measure_profile.py"


rule profile_table:
    input:
        lambda wildcards: profile_files(entry_of(wildcards), "tsv", [wildcards.sample]),
    output:
        "results/figures/datasets/{dataset}/{sample}.tsv",
    log:
        "results/logs/profile_table/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=10,
    script:
        "../../scripts/stack.py"


rule transport:
    input:
        "results/data/{dataset}/{sample}-raw",
    output:
        table="results/pointwise/{dataset}/{sample}-transport.tsv",
        record="results/transport/{dataset}/{sample}.json",
    log:
        "results/logs/transport/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000, 10),
        runtime=30,
    params:
        rows=setting("transport_rows"),
        code=code("transport"),
    script:
        "../../scripts/transport.py"


rule chart:
    input:
        "results/data/{dataset}/{sample}-raw",
    output:
        chart="results/charts/{dataset}/{sample}.npz",
        record="results/charts/{dataset}/{sample}.json",
        table="results/figures/datasets/{dataset}/{sample}-chart.tsv",
    log:
        "results/logs/chart/{dataset}/{sample}.log",
    conda:
        "../../envs/train.yaml"
    threads: 1
    resources:
        mem_mb=memory(3000, 10),
        runtime=30,
    params:
        dimension=setting("chart_dimension"),
        device=SETTINGS["device"],
        seed=SEED,
        code=code("chart"),
    script:
        "../../scripts/chart.py"
