import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")
sys.path.insert(0, str(Path(workflow.basedir, "workflow")))

import own_package  # before anything imports dimscope


configfile: Path(workflow.basedir, "config.yaml")


# Run from another folder, that folder's config is laid over the one above.
if Path("config.yaml").exists():

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/handlers.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/measure.smk"
include: "workflow/rules/compare.smk"
include: "workflow/rules/spread_paper.smk"
include: "workflow/rules/transport_paper.smk"
include: "workflow/rules/estimator.smk"
include: "workflow/rules/results.smk"


# These need the network or take a second or two, so on a cluster they stay on the submit node.
localrules:
    download,
    missing_source,
    profile_table,
    scale_table,
    compare,
    spread_curves,
    spread_examples,
    spread_claims,
    benchmark_table,
    plot,
    claims,
    summary,
    report_page,


rule all:
    default_target: True
    input:
        PAGE,
        SUMMARY,
        expand("results/figures/{name}.{suffix}", name=FIGURES, suffix=["tsv", "pdf"]),


onstart:
    quote_status_command()
    lift_local_rate_limit()
    clear_outdated_answers()


onsuccess:
    point_to_answers()


onerror:
    answer_despite_failures()
