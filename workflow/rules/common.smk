# The validated settings, and the functions that the rules share.

import shutil

import yaml

from catalogue import select
from fingerprint import ROOT, code
from needs import fixed, memory, minutes, reading_memory
from settings import ConfigError, refuse_repeated_keys, validated

try:
    for file in workflow.configfiles:
        refuse_repeated_keys(Path(file))
    SETTINGS = validated(config)
    SELECTED = select(SETTINGS)
except ConfigError as error:
    sys.exit(str(error))

ENTRIES = {entry.name: entry for entry in SELECTED.values()}
DOWNLOADS = {entry.download: entry for entry in ENTRIES.values() if entry.download}
CAPTIONS = yaml.safe_load((ROOT / "workflow/captions.yaml").read_bytes())
EXPECTED = {name: entry.settings.get("expected_dimension") for name, entry in ENTRIES.items()}
PROBLEMS = Path("results/logs/problems")
SEED = SETTINGS["seed"]
THREADS = SETTINGS["threads"]
GPUS = int(SETTINGS["device"].startswith("cuda"))

# Rule files add to these: a figure's path and its plot, the files of claims, and the records of measurements.
FIGURES = {}
CLAIMS = []
RECORDS = []


wildcard_constraints:
    dataset="[^/]+",
    sample="global|local",
    variant="raw|smoothed",


def entry_of(wildcards):
    return ENTRIES[wildcards.dataset]


def setting(key):
    return lambda wildcards: entry_of(wildcards).settings.get(key)


def source_files(wildcards):
    entry = entry_of(wildcards)
    return [f"results/downloads/{entry.download}.json"] if entry.download else entry.sources


def variant_files(folder, entry, suffix, samples=None):
    return [
        f"results/{folder}/{entry.name}/{sample}-{variant}.{suffix}"
        for sample in samples or entry.settings["samples"]
        for variant in entry.variants
    ]


def shard_files(wildcards, step, suffix):
    count = entry_of(wildcards).settings["shards"]
    folder = f"results/shards/{wildcards.dataset}/{wildcards.sample}-{step}"
    return [f"{folder}/{shard}-of-{count}.{suffix}" for shard in range(1, count + 1) if count > 1]


def smoothing_shards(wildcards):
    return shard_files(wildcards, "smoothing", "npy")


def profile_shards(wildcards):
    exact = not {"anchors", "precision"} & set(entry_of(wildcards).settings)
    return shard_files(wildcards, wildcards.variant, "rules") if exact else []


def curves_if_measured(wildcards):
    entry = entry_of(wildcards)
    return variant_files("profiles", entry, "tsv", [wildcards.sample]) if "spread" in entry.settings["methods"] else []


def control_inputs(wildcards):
    name = SELECTED[SPREAD[wildcards.role]].name
    return [f"results/data/{name}/prepared", f"results/profiles/{name}/global-smoothed.json"]


def spread_curves(wildcards):
    role, sample = SPREAD_SAMPLES[wildcards.number]
    return variant_files("profiles", SELECTED[SPREAD[role]], "tsv", [sample])


def spread_examples(wildcards):
    entry = SELECTED[SPREAD["images"]]
    return [f"results/data/{entry.name}/{entry.settings['samples'][0]}-{variant}" for variant in entry.variants]


def plot_code(wildcards):
    return code("plot", f"plots.{PLOTS[wildcards.figure].partition('.')[0]}")


def forget_problems():
    shutil.rmtree(PROBLEMS, ignore_errors=True)


def tell_problems():
    """The last thing on the screen is what the user has to do."""
    problems = sorted({file.read_text(encoding="utf-8") for file in PROBLEMS.glob("*")})
    if any(problem.startswith("Could not download") for problem in problems):
        problems.append(
            "All that does not need it is built. Run again later; or get the file another way and pass "
            "`--config mirror=FOLDER_OR_URL`; or pass `--config offline=true` for labelled stand-ins."
        )
    if problems:
        print("", *problems, sep="\n", file=sys.stderr)
