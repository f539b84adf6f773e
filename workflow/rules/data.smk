# Every data set takes this road: source, prepared array, sample, smoothed sample.


rule download:
    """The files stay beside the list when this job fails, so that a rerun fetches only the rest."""
    output:
        DOWNLOAD,
    log:
        "results/logs/download/{key}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(120),
    params:
        checks=lambda wildcards: DOWNLOADS[wildcards.key].reading.verify or {},
        afresh=is_forced_download,
    script:
        "../../scripts/download.py"


rule missing_source:
    """Always fails, so a file that is not there holds up only its own data set, and erases none of its results."""
    output:
        MISSING_SOURCE,
    log:
        "results/logs/missing_source/{dataset}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        problem=lambda wildcards: entry_of(wildcards).missing,
    script:
        "../../scripts/missing_source.py"


rule prepare:
    input:
        lambda wildcards: source_files(entry_of(wildcards)),
    output:
        directory("results/data/{dataset}/prepared"),
    log:
        "results/logs/prepare/{dataset}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=reading_memory(),
        runtime=fixed(60),
    params:
        data=lambda wildcards: entry_of(wildcards).data,
        reading=lambda wildcards: changed_keys(entry_of(wildcards).reading),
        simulation=simulation_keys,
        stamp=lambda wildcards: entry_of(wildcards).stamp,
        downloaded=lambda wildcards: bool(entry_of(wildcards).download),
        seed=lambda wildcards: SEED if entry_of(wildcards).simulation else None,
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
        mem_mb=memory(3),
        runtime=fixed(15),
    params:
        sample_size=setting("sample_size"),
        seed=SEED,
        code=code("sample"),
    script:
        "../../scripts/sample.py"


rule smooth:
    input:
        "results/data/{dataset}/{sample}-raw",
        smoothing_shards,
    output:
        directory("results/data/{dataset}/{sample}-smoothed"),
    log:
        "results/logs/smooth/{dataset}/{sample}.log",
    conda:
        "../../envs/core.yaml"
    threads: THREADS
    resources:
        mem_mb=memory(5, whole_rows=True, dense=True),
        runtime=minutes(2, dense=True),
    params:
        k=setting("smoothing"),
        code=code("smooth"),
    script:
        "../../scripts/smooth.py"


rule smooth_shard:
    input:
        "results/data/{dataset}/{sample}-raw",
    output:
        temp("results/shards/{dataset}/{sample}-smoothing/{shard}-of-{shards}.npy"),
    log:
        "results/logs/smooth_shard/{dataset}/{sample}-{shard}-of-{shards}.log",
    conda:
        "../../envs/core.yaml"
    threads: THREADS
    resources:
        mem_mb=memory(3, whole_rows=True, dense=True),
        runtime=minutes(2, dense=True),
    params:
        k=setting("smoothing"),
        code=code("smooth_shard"),
    script:
        "../../scripts/smooth_shard.py"


rule downloads:
    """Fetch everything ahead of time."""
    input:
        expand(DOWNLOAD, key=DOWNLOADS),
