# Measure each sample. Each entry of METHODS gives a rule.

for entry in ENTRIES.values():
    for sample in [] if entry.comparing else entry.measuring.samples:
        stem = f"datasets/{entry.name}/{sample}"
        if "estimate" in entry.measuring.methods:
            FIGURES[f"{stem}-scale"] = "estimates.scale"
            FIGURES[f"{stem}-raw-pointwise"] = "estimates.pointwise_map"
        elif "spread" in entry.measuring.methods:
            FIGURES[stem] = "spread.profile"
        if "chart" in entry.measuring.methods:
            FIGURES[f"{stem}-chart-moves"] = "charts.moves"
    for task in entry.tasks:
        RECORDS[task.record] = task
        if task.figure:
            FIGURES[task.figure] = METHODS[task.method].plot


for name, method in METHODS.items():

    rule:
        name:
            method.rule
        input:
            sample=sample_folder(method),
            shards=profile_shards if method.merge else [],
        output:
            **method_outputs(method),
        log:
            method_log(method),
        conda:
            f"../../envs/{method.environment}.yaml"
        threads: THREADS if method.cost.passes else 1
        resources:
            mem_mb=method_memory(method.cost),
            runtime=method_minutes(method.cost),
            gpu=GPUS if "device" in method.settings else 0,
        params:
            method=name,
            settings=settings_of(method),
            code=code("measure", *method.modules),
        script:
            "../../scripts/measure.py"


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
        mem_mb=method_memory(METHODS["spread"].cost),
        runtime=method_minutes(METHODS["spread"].cost),
    params:
        code=code("profile_shard"),
    script:
        "../../scripts/profile_shard.py"


rule profile_table:
    input:
        lambda wildcards: entry_of(wildcards).tables("spread", wildcards.sample),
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


rule scale_table:
    input:
        estimates=lambda wildcards: entry_of(wildcards).records("estimate", wildcards.sample),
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
