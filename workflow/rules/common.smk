# The validated settings, and the functions that the rules share.

import json
from dataclasses import asdict

from catalogue import Task, select
from dimscope.estimate.steps import STEP_NAMES
from dimscope.measure.methods import METHODS
from dimscope.measure.settings import SAMPLES
from dimscope.report.captions import caption_of
from dimscope.studies.claims import COLUMNS as CLAIM_COLUMNS
from failures import last_failure
from fingerprint import code
from needs import fixed, memory, method_memory, method_minutes, minutes, reading_memory, threads_up_to
from settings import ConfigError, config_as_typed, validated
from withholding import Request, withhold_from_snakemake, without_secrets

try:
    SETTINGS = validated(config_as_typed(workflow))
    SELECTED = select(SETTINGS)
except ConfigError as error:
    sys.exit(without_secrets(str(error), config))
withhold_from_snakemake(workflow)

SUMMARY = "results/summary.tsv"
CLAIM_TABLE = "results/claims.tsv"
PAGE = "results/report.html"
DOWNLOAD = "results/downloads/{key}.json"
COMPARISON = "results/comparisons/{dataset}/comparison.json"
MISSING_SOURCE = "results/data/{dataset}/missing-source"

ENTRIES = {entry.name: entry for entry in SELECTED.values()}
DOWNLOADS = {entry.download.key: entry for entry in ENTRIES.values() if entry.download}
EXPECTED = {name: entry.measuring.expected_dimension for name, entry in ENTRIES.items()}
SEED = SETTINGS["seed"]
THREADS = threads_up_to(SETTINGS["threads"])
GPUS = int(SETTINGS["device"].startswith("cuda"))

# Rule files add to these: a figure's name and its plot, the files of claims, and each record's path and its task.
FIGURES = {}
CLAIMS = []
RECORDS = {}

for key, entry in DOWNLOADS.items():
    Request(entry.download.source, entry.download.mirror, SETTINGS["offline"]).hand_over(key)


wildcard_constraints:
    dataset="[^/]+",
    sample="|".join(SAMPLES),
    variant="raw|smoothed",


def is_forced_download(wildcards, output):
    """Snakemake stores no parameter that is made from `output`, so the next run does not see this one change."""
    asked = workflow.dag_settings
    forced = {*asked.forcerun, *(asked.targets if asked.forcetargets else ())}
    return asked.forceall or bool(forced & {"download", *output})


def entry_of(wildcards):
    return ENTRIES[wildcards.dataset]


# Settings reach a job as plain values, since Snakemake notices a change to no other kind of parameter.
def setting(key):
    return lambda wildcards: getattr(entry_of(wildcards).measuring, key)


def settings_of(method):
    return lambda wildcards: {key: setting(key)(wildcards) for key in method.settings}


def steps_of(wildcards):
    return {name: setting(name)(wildcards) for name in STEP_NAMES}


def changed_keys(settings):
    defaults = asdict(type(settings)())
    return {key: value for key, value in asdict(settings).items() if value != defaults[key]}


def simulation_keys(wildcards):
    simulation = entry_of(wildcards).simulation
    return simulation and asdict(simulation)


def source_files(entry):
    if entry.missing:
        return [MISSING_SOURCE.format(dataset=entry.name)]
    if entry.download:
        return [DOWNLOAD.format(key=entry.download.key)]
    return entry.sources


def steps_before_measuring(wildcards):
    """Inputs of the answers, though they read none of them.

    Snakemake forgets a job that failed. Unless its output is asked for, the next run takes the old results after
    it to be up to date.
    """
    paths = []
    for entry in ENTRIES.values():
        if entry.missing or entry.download:
            paths += source_files(entry)
        if entry.is_read_whole:
            paths.append(f"results/data/{entry.name}/prepared")
        if entry.comparing:
            paths.append(f"results/data/{entry.name}/groups")
        paths += [f"results/data/{entry.name}/{task.sample}-{task.variant}" for task in entry.tasks]
    return sorted(set(paths))


def inputs_of_split(wildcards):
    entry = entry_of(wildcards)
    if entry.compared_datasets:
        return [f"results/data/{SELECTED[name].name}/prepared" for name in entry.compared_datasets]
    return [f"results/data/{entry.name}/prepared"] if entry.is_read_whole else source_files(entry)


def batches_of_groups(wildcards):
    folder = checkpoints.split.get(dataset=wildcards.dataset).output[0]
    batches = json.loads(Path(folder, "record.json").read_bytes())["batches"]
    return [f"results/comparisons/{wildcards.dataset}/batch-{number}.json" for number in range(len(batches))]


def sample_folder(method):
    return "results/data/{dataset}/{sample}-" + ("{variant}" if method.measures_smoothed else "raw")


def method_outputs(method):
    paths = {"record": method.record, "table": method.table, "model": method.model, "view": method.view}
    return {name: f"results/{path}" for name, path in paths.items() if path}


def method_log(method):
    sample = "{sample}-{variant}" if method.measures_smoothed else "{sample}"
    return f"results/logs/{method.rule}/{{dataset}}/{sample}.log"


def shard_files(wildcards, step, suffix):
    count = entry_of(wildcards).measuring.shards
    folder = f"results/shards/{wildcards.dataset}/{wildcards.sample}-{step}"
    return [f"{folder}/{shard}-of-{count}.{suffix}" for shard in range(1, count + 1) if count > 1]


def smoothing_shards(wildcards):
    return shard_files(wildcards, "smoothing", "npy")


def profile_shards(wildcards):
    settings = entry_of(wildcards).measuring
    return [] if settings.anchors or settings.precision else shard_files(wildcards, wildcards.variant, "rules")


def curves_if_measured(wildcards):
    entry = entry_of(wildcards)
    return entry.tables("spread", wildcards.sample) if "spread" in entry.measuring.methods else []


def control_inputs(wildcards):
    entry = SELECTED[SPREAD[wildcards.role]]
    smoothed = Task(entry.name, entry.data, "spread", "global", "smoothed")
    return [f"results/data/{entry.name}/prepared", smoothed.record]


def spread_curves(wildcards):
    role, sample = SPREAD_SAMPLES[wildcards.number]
    return SELECTED[SPREAD[role]].tables("spread", sample)


def spread_examples(wildcards):
    entry = SELECTED[SPREAD["images"]]
    return [f"results/data/{entry.name}/{entry.measuring.samples[0]}-{variant}" for variant in entry.variants]


def plot_code(wildcards):
    topic = PLOTS[wildcards.figure].partition(".")[0]
    return code("plot", f"dimscope.plots.{topic}")


def png_of(figure):
    return f"results/figures/{figure}.png"
