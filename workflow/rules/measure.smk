# Measure each sample.

for entry in ENTRIES.values():
    for kind in entry.settings["samples"]:
        FIGURES[f"datasets/{entry.name}/{kind}"] = "spread.profile"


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
