# Measure each sample.

for entry in ENTRIES.values():
    for kind in entry.settings["samples"]:
        methods, stem = entry.settings["methods"], f"{entry.name}/{kind}"
        if "estimate" in methods:
            FIGURES[f"datasets/{stem}-scale"] = "estimates.scale"
            RECORDS += variant_files("estimates", entry, "json", [kind])
        if "spread" in methods:
            if "estimate" not in methods:
                FIGURES[f"datasets/{stem}"] = "spread.profile"
            RECORDS += variant_files("profiles", entry, "json", [kind])
        if "transport" in methods:
            RECORDS.append(f"results/transport/{stem}.json")
        if "chart" in methods:
            FIGURES[f"datasets/{stem}-chart"] = "koopman.coordinates"
            RECORDS.append(f"results/charts/{stem}.json")


rule profile:
    input:
        "results/data/{dataset}/{sample}-{variant}",
        profile_shards,
    output:
        table="results/profiles/{dataset}/{sample}-{variant}.tsv",
        record="results/profiles/{dataset}/{sample}-{variant}.json",
    log:
        "results/logs/profile/{dataset}/{sample}-{variant}.log",
    conda:
        "../../envs/core.yaml"
    threads: THREADS
    resources:
        mem_mb=memory(2.5, row_bytes=4000),
        runtime=minutes(),
    params:
        anchors=setting("anchors"),
        precision=setting("precision"),
        code=code("measure_profile"),
    script:
        "../../scripts/measure_profile.py"


rule profile_shard:
    input:
        "results/data/{dataset}/{sample}-{variant}",
    output:
        temp("results/shards/{dataset}/{sample}-{variant}/{shard}-of-{shards}.rules"),
    log:
        "results/logs/profile_shard/{dataset}/{sample}-{variant}-{shard}-of-{shards}.log",
    conda:
        "../../envs/core.yaml"
    threads: THREADS
    resources:
        mem_mb=memory(2.5, row_bytes=4000),
        runtime=minutes(),
    params:
        code=code("profile_shard"),
    script:
        "../../scripts/profile_shard.py"


rule profile_table:
    input:
        lambda wildcards: variant_files("profiles", entry_of(wildcards), "tsv", [wildcards.sample]),
    output:
        "results/figures/datasets/{dataset}/{sample}.tsv",
    log:
        "results/logs/profile_table/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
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
        mem_mb=memory(12),
        runtime=fixed(60),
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
        mem_mb=memory(6, base=3000),
        runtime=fixed(60),
        gpu=GPUS,
    params:
        dimension=setting("chart_dimension"),
        device=SETTINGS["device"],
        seed=SEED,
        code=code("chart"),
    script:
        "../../scripts/chart.py"


rule estimate:
    input:
        "results/data/{dataset}/{sample}-{variant}",
    output:
        record="results/estimates/{dataset}/{sample}-{variant}.json",
        table="results/pointwise/{dataset}/{sample}-{variant}.tsv",
    log:
        "results/logs/estimate/{dataset}/{sample}-{variant}.log",
    conda:
        "../../envs/core.yaml"
    threads: THREADS
    resources:
        mem_mb=memory(4, row_bytes=500),
        runtime=minutes(2, columns=20000),
    params:
        seed=SEED,
        code=code("estimate"),
    script:
        "../../scripts/estimate.py"


rule scale_table:
    input:
        estimates=lambda wildcards: variant_files("estimates", entry_of(wildcards), "json", [wildcards.sample]),
        curves=curves_if_measured,
    output:
        "results/figures/datasets/{dataset}/{sample}-scale.tsv",
    log:
        "results/logs/scale_table/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        code=code("scale_table"),
    script:
        "../../scripts/scale_table.py"
