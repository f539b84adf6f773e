# Dunne, "Metric Space Spread, Intrinsic Dimension and the Manifold Hypothesis".

from dimscope.studies.claims import SAMPLE_FIGURES

SPREAD = SETTINGS["spread_paper"]
SPREAD_SAMPLES = {str(number): sample for sample, number in SAMPLE_FIGURES.items()}

if "spread" in SETTINGS["papers"]:
    FIGURES |= {"spread/figure1": "spread.circle", "spread/figure2": "spread.smoothing"}
    for number, (role, kind) in SPREAD_SAMPLES.items():
        if kind in SELECTED[SPREAD[role]].measuring.samples:
            FIGURES[f"spread/figure{number}"] = "spread.profile"
    if "smoothed" in SELECTED[SPREAD["images"]].variants:
        FIGURES["spread/figure5"] = "spread.examples"
    CLAIMS += [f"results/claims/spread-{part}.tsv" for part in ("theory", "survey", "images")]
    for role in ("survey", "images") if SPREAD["controls"]["enabled"] else ():
        if "smoothed" in SELECTED[SPREAD[role]].variants:
            FIGURES[f"spread/controls-{role}"] = "controls.controls"
            CLAIMS.append(f"results/claims/controls-{role}.tsv")


rule spread_theory:
    output:
        circle="results/figures/spread/figure1.tsv",
        smoothing="results/figures/spread/figure2.tsv",
        claims="results/claims/spread-theory.tsv",
    log:
        "results/logs/spread_theory.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(2000),
        runtime=fixed(10),
    params:
        seed=SEED,
        circle_points=SPREAD["circle_points"],
        noisy_line=SPREAD["noisy_line"],
        code=code("spread_theory"),
    script:
        "../../scripts/spread_theory.py"


rule spread_curves:
    input:
        spread_curves,
    output:
        "results/figures/spread/figure{number,[3467]}.tsv",
    log:
        "results/logs/spread_curves/{number}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    script:
        "../../scripts/stack.py"


rule spread_examples:
    input:
        spread_examples,
    output:
        "results/figures/spread/figure5.tsv",
    log:
        "results/logs/spread_examples.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        code=code("spread_examples"),
    script:
        "../../scripts/spread_examples.py"


rule spread_claims:
    input:
        lambda wildcards: SELECTED[SPREAD[wildcards.role]].records("spread"),
    output:
        "results/claims/spread-{role,survey|images}.tsv",
    log:
        "results/logs/spread_claims/{role}.log",
    conda:
        "../../envs/core.yaml"
    threads: 1
    resources:
        mem_mb=fixed(500),
        runtime=fixed(10),
    params:
        code=code("spread_claims"),
    script:
        "../../scripts/spread_claims.py"


rule controls:
    input:
        control_inputs,
    output:
        table="results/figures/spread/controls-{role}.tsv",
        claims="results/claims/controls-{role}.tsv",
    log:
        "results/logs/controls/{role}.log",
    conda:
        "../../envs/core.yaml"
    threads: THREADS
    resources:
        mem_mb=memory(3, base=2000),
        runtime=fixed(120),
    params:
        settings=SPREAD["controls"],
        code=code("controls"),
    script:
        "../../scripts/controls.py"
