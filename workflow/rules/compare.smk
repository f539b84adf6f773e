# A data set with `compare` or `by` is split into groups, which are measured side by side.

# Each comparison's record, and its entry.
COMPARISONS = {COMPARISON.format(dataset=name): entry for name, entry in ENTRIES.items() if entry.comparing}

for entry in COMPARISONS.values():
    FIGURES[f"datasets/{entry.name}/groups"] = "comparisons.groups"


checkpoint split:
    """The groups are known only once the data have been read."""
    input:
        inputs_of_split,
    output:
        directory("results/data/{dataset}/groups"),
    log:
        "results/logs/split/{dataset}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=reading_memory(),
        runtime=fixed(60),
    params:
        comparing=lambda wildcards: asdict(entry_of(wildcards).comparing),
        reading=lambda wildcards: changed_keys(entry_of(wildcards).reading),
        stamp=lambda wildcards: entry_of(wildcards).stamp,
        downloaded=lambda wildcards: bool(entry_of(wildcards).download),
        code=code("split"),
    script:
        "../../scripts/split.py"


rule measure_groups:
    """One large group, or several small ones."""
    input:
        "results/data/{dataset}/groups",
    output:
        "results/comparisons/{dataset}/batch-{batch}.json",
    log:
        "results/logs/measure_groups/{dataset}/{batch}.log",
    conda:
        "../../envs/core.yaml"
    threads: SETTINGS["threads"]
    resources:
        mem_mb=method_memory(METHODS["estimate"].cost),
        runtime=fixed(60),
    params:
        seed=SEED,
        steps=steps_of,
        code=code("measure_groups"),
    script:
        "../../scripts/measure_groups.py"


rule compare:
    input:
        groups="results/data/{dataset}/groups",
        batches=batches_of_groups,
    output:
        record=COMPARISON,
        differences="results/comparisons/{dataset}/differences.tsv",
        table="results/figures/datasets/{dataset}/groups.tsv",
    log:
        "results/logs/compare/{dataset}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(1000),
        runtime=fixed(10),
    params:
        seed=SEED,
        steps=steps_of,
        code=code("compare"),
    script:
        "../../scripts/compare.py"
