"""Fit the calibration to simulated cases."""

import re
from dataclasses import replace

import numpy as np

from dimscope.estimate.answer import Kind
from dimscope.estimate.calibration import Calibration
from dimscope.estimate.readings.counting import candidate_names, candidates
from dimscope.estimate.readings.network import Regressor
from dimscope.estimate.training.cases import Cases
from dimscope.estimate.training.networks import Design, train_kinds, train_regressors, train_yes_or_no

FINE = Design(networks=2, hidden=(96, 64, 48), epochs=50, jitter=0.1)
PLAIN = Design(networks=9, hidden=(112, 64, 48), epochs=70, jitter=0.1)
DENOISED = Design(networks=5, hidden=(80, 48, 32), epochs=35, jitter=0.15, folds=7)
KIND = Design(networks=6, hidden=(64, 48), epochs=24, jitter=0.25)
IS_COUNT = Design(networks=4, hidden=(64, 48), epochs=12, jitter=0.08)
# One cloud in this many is held back, to set the interval.
HELD_BACK = 14
# More than the 95% that is claimed, since real data are less like the clouds than held-back clouds are.
COVERAGE = 0.965
FAMILIAR_SHARE = 0.997
# The kind is not told from statistics that follow the order of the rows closely.
UNSTEADY = re.compile(
    r"^signal\.|^coarse\.(?!.*(levina|slope|unbiased))|gap_|fall_at|rank_of_tail|directions_4\.|spectrum_10"
)
WITHOUT_COLUMNS = 3  # one cloud in so many


def _is_held_back(cases: Cases) -> np.ndarray:
    return cases.clouds % HELD_BACK == 0


def _misses(regressor: Regressor, cases: Cases) -> np.ndarray:
    return regressor.predict(cases.values).log_dimension - np.log(cases.truths)


def fit_regressor(cases: Cases, design: Design, rng: np.random.Generator) -> Regressor:
    held = cases.where(_is_held_back(cases))
    regressor = Regressor(train_regressors(cases.where(~_is_held_back(cases)), design, rng))
    prediction = regressor.predict(held.values)
    reach = np.quantile(abs(_misses(regressor, held)) / prediction.error, COVERAGE)
    return Regressor(regressor.ensemble, float(reach), float(np.quantile(prediction.novelty, FAMILIAR_SHARE)))


def _count_cases(tables: dict[str, Cases], denoised: Regressor) -> Cases:
    """Each count of each cloud, beside the opinion of a network that has not seen that cloud."""
    views, steps, floors = tables["denoised"], tables["steps"], tables["floor"]
    opinions = denoised.predict(views.values)
    floor_of = dict(zip(floors.samples, floors.values))
    names = np.array(candidate_names(steps.names.tolist(), floors.names.tolist()))
    parts = []
    for network in range(DENOISED.networks):
        for view in np.flatnonzero(~DENOISED.sees(network, views.clouds)):
            sample = views.samples[view]
            own = steps.where(slice(*np.searchsorted(steps.samples, [sample, sample + 1])))
            if not len(own.samples):
                continue
            log_dimension, error = opinions.log_dimensions[network, view], opinions.errors[network, view]
            values = candidates(own.values, floor_of[sample], log_dimension, error)
            parts.append(Cases(names, own.samples, own.truths, values))
    return Cases.joined(parts)


def _kind_cases(tables: dict[str, Cases]) -> Cases:
    """Some clouds come again as if only their distances were known."""
    cases = tables["kind"]
    again = cases.where(cases.clouds % WITHOUT_COLUMNS == 0)
    values = np.where([name.startswith(("floor.", "columns.")) for name in cases.names], np.nan, again.values)
    values[:, np.isin(cases.names, ["is_noise_sought", "has_floor"])] = 0
    is_faint = (again.truths == Kind.NOISY) & np.isin(again.samples, tables["plain"].samples)
    again = replace(again, values=values, truths=np.where(is_faint, Kind.CLEAN, again.truths))
    joined = Cases.joined([cases, again])
    return joined.of_statistics(np.array([not UNSTEADY.search(name) for name in cases.names]))


def fit(tables: dict[str, Cases], seed: int) -> Calibration:
    """Each ensemble has its own stream of random numbers, so a change to one leaves the others as they were."""
    for_plain, for_denoised, for_fine, for_kind, for_count = np.random.default_rng(seed).spawn(5)
    plain = fit_regressor(tables["plain"], PLAIN, for_plain)
    # Clean clouds teach it the strongly curved shapes, which are rare among the noisy ones.
    denoised = fit_regressor(Cases.joined([tables["denoised"], tables["plain"]]), DENOISED, for_denoised)
    held_back = tables["plain"].where(_is_held_back(tables["plain"]))
    return Calibration(
        fine=fit_regressor(tables["fine"], FINE, for_fine),
        plain=plain,
        denoised=denoised,
        kind=train_kinds(_kind_cases(tables), KIND, for_kind),
        is_count=train_yes_or_no(_count_cases(tables, denoised), IS_COUNT, for_count),
        seed=seed,
        clouds=len(np.unique(tables["kind"].clouds)),
        held_back_error=float(np.median(abs(_misses(plain, held_back)))),
    )
