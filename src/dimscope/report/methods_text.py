"""A paragraph on how an answer was reached, to be pasted into a paper."""

import json

from dimscope.provenance import Provenance
from dimscope.report.answers import Answer
from dimscope.report.numbers import main_number
from dimscope.wording import counted

# The settings that choose the data and that no other sentence tells of.
CHOICES = ("member", "transpose", "where", "missing", "answers", "weights")
DISTANCES = {
    "euclidean": "Euclidean distance",
    "precomputed": "the given distances",
    "graph": "the lengths of shortest paths",
}
SIGNAL = (
    "The estimator sets noise, near-copies and closeness in time aside, and reads the dimension of what remains "
    "with networks fitted to simulated data of known dimension."
)
# Records before 0.3 name no reading, and these were not yet true of them.
CHECKS = (
    "It leaves out wild rows, and checks its answer on two halves of the others. Where data have no one dimension, it "
    "gives the participation ratio of their signal above the noise or, if they have no floor of noise, the larger of "
    "their participation ratio (with huge columns capped) and their Levina-Bickel estimate."
)
STEPS = {"outliers": "wild rows", "copies": "near-copies", "time": "closeness in time", "noise": "noise"}
METHODS = {
    "estimate": "The estimator reads the dimension between nearest neighbours, where noise counts too.",
    "spread": "We took the peak, over all scales, of the spread dimension (Dunne, 2023).",
    "transport": "We took the rank of the optimal-transport tangents between neighbouring rows (Cohen, 2025).",
    "chart": "We fitted a Koopman chart (Cohen, 2025), whose geometry was chosen by its error on held-out rows.",
}


def cleaning_sentences(origin: Provenance) -> list[str]:
    sentences = []
    chosen = {key: json.dumps(value, ensure_ascii=False) for key, value in origin.settings.items() if key in CHOICES}
    if chosen:
        sentences.append(f"It was read with {', '.join(f'{key}: {value}' for key, value in chosen.items())}.")
    if origin.dropped_rows:
        dropped = " and ".join(f"{count:,} {reason}" for reason, count in origin.dropped_rows.items())
        sentences.append(f"Of {origin.rows_read:,} rows, we dropped {dropped}.")
    if origin.filled_cells:
        filled = counted(origin.filled_cells, "missing value")
        sentences.append(f"We filled in {filled} by regression on the other columns.")
    if origin.settings.get("standardise"):
        sentences.append("Each column was scaled to unit variance.")
    return sentences


def step_sentences(reading: str | None, steps_off: list[str]) -> list[str]:
    omitted = [f"Here it did not look for {' or '.join(STEPS[step] for step in steps_off)}."] if steps_off else []
    return [CHECKS, *omitted] if reading else []


def _sampling(answer: Answer) -> str:
    origin = answer.provenance
    rows = answer.rows_used
    if answer.n_used < answer.n_available:
        rows += ", around one drawn at random" if origin.sample == "local" else ", drawn at random"
    columns = f", in {counted(len(origin.columns), 'column')}" if origin.columns else ""
    distance = DISTANCES.get(origin.metric, f"the {origin.metric} distance")
    if answer.method == "chart":
        return f"We charted {rows}{columns}."
    if answer.method == "transport":
        distance = "the Wasserstein distance"
    return f"We measured {rows}{columns}, using {distance}."


def _result(answer: Answer) -> str:
    if answer.dimension is None:
        return "The method gave no answer."
    if answer.method == "chart":
        return f"The chart has {counted(round(answer.dimension), 'coordinate')}."
    noise = f", with {answer.noise_share:.0%} of the variance set aside as noise" if answer.noise_share else ""
    reading = f", read from the {answer.reading}" if answer.reading else ""
    return f"The result was {main_number(answer).value}{reading}{noise}."


def methods_paragraph(answer: Answer) -> str:
    origin = answer.provenance
    subject = origin.dataset if origin.data == "real" else f"the simulated data set {origin.dataset}"
    sentences = [
        f"We estimated the intrinsic dimension of {subject}",
        f"with dimscope {answer.version} (seed {origin.sample_seed}).",
        *cleaning_sentences(origin),
        _sampling(answer),
        SIGNAL if answer.is_of_signal else METHODS.get(answer.method, f"The method was `{answer.method}`."),
        *step_sentences(answer.reading, answer.steps_off),
        _result(answer),
    ]
    return " ".join(sentences)
