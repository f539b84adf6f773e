# Every data set takes this road: source, prepared array, sample, smoothed sample.


rule download:
    """The files stay beside the list when this job fails, so that a rerun fetches only the rest."""
    output:
        "results/downloads/{key}.json",
    log:
        "results/logs/download/{key}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=120,
    params:
        urls=lambda wildcards: DOWNLOADS[wildcards.key].sources,
        checks=lambda wildcards: DOWNLOADS[wildcards.key].settings.get("verify", {}),
    script:
        "../../scripts/download.py"


rule prepare:
    input:
        source_files,
    output:
        directory("results/data/{dataset}/prepared"),
    log:
        "results/logs/prepare/{dataset}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=memory(3000, 8),
        runtime=30,
    params:
        data=lambda wildcards: entry_of(wildcards).data,
        settings=lambda wildcards: entry_of(wildcards).reading,
        listing=lambda wildcards: entry_of(wildcards).listing,
        downloaded=lambda wildcards: bool(entry_of(wildcards).download),
        seed=lambda wildcards: None if entry_of(wildcards).sources else SEED,
        code=code("prepare"),
    script:
        "../../scripts/prepare.py"


rule sample:
    input:
        "results/data/{dataset}/prepared",
    output:
        directory("results/data/{dataset}/{sample}-raw"),
    log:
        "results/logs/sample/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=10,
    params:
        sample_size=setting("sample_size"),
        seed=SEED,
        code=code("sample"),
    script:
        "../../scripts/sample.py"


rule smooth:
    input:
        "results/data/{dataset}/{sample}-raw",
    output:
        directory("results/data/{dataset}/{sample}-smoothed"),
    log:
        "results/logs/smooth/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: 8
    resources:
        mem_mb=memory(2000),
        runtime=30,
    params:
        k=setting("smoothing"),
        code=code("smooth"),
    script:
        "../../scripts/smooth.py"
