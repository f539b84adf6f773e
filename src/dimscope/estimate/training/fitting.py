"""Fit the calibration to simulated cases."""

import numpy as np

from dimscope.estimate.calibration import Calibration
from dimscope.estimate.counting import candidate_names, candidates
from dimscope.estimate.network import Regressor
from dimscope.estimate.training.cases import Cases
from dimscope.estimate.training.networks import Design, train_classifiers, train_regressors

FINE = Design(networks=2, hidden=(96, 64, 48), epochs=50, jitter=0.1)
PLAIN = Design(networks=5, hidden=(112, 64, 48), epochs=70, jitter=0.1)
DENOISED = Design(networks=5, hidden=(80, 48, 32), epochs=35, jitter=0.15, folds=7)
IS_NOISE = Design(networks=3, hidden=(48, 32), epochs=15, jitter=0.2)
IS_COUNT = Design(networks=4, hidden=(64, 48), epochs=12, jitter=0.08)
# One cloud in this many is held back, to set the interval.
HELD_BACK = 14
# More than the 95% that is claimed, since real data are less like the clouds than held-back clouds are.
COVERAGE = 0.965
FAMILIAR_SHARE = 0.997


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
    floor_of = dict(zip(floors.clouds, floors.values))
    names = np.array(candidate_names(steps.names.tolist(), floors.names.tolist()))
    parts = []
    for network in range(DENOISED.networks):
        for view in np.flatnonzero(~DENOISED.sees(network, views.clouds)):
            cloud = views.clouds[view]
            own = steps.where(steps.clouds == cloud)
            log_dimension, error = opinions.log_dimensions[network, view], opinions.errors[network, view]
            values = candidates(own.values, floor_of[cloud], log_dimension, error)
            parts.append(Cases(names, own.clouds, own.truths, values))
    return Cases.joined(parts)


def fit(tables: dict[str, Cases], seed: int) -> Calibration:
    rng = np.random.default_rng(seed)
    plain = fit_regressor(tables["plain"], PLAIN, rng)
    # Clean clouds teach it the strongly curved shapes, which are rare among the noisy ones.
    denoised = fit_regressor(Cases.joined([tables["denoised"], tables["plain"]]), DENOISED, rng)
    held_back = tables["plain"].where(_is_held_back(tables["plain"]))
    return Calibration(
        fine=fit_regressor(tables["fine"], FINE, rng),
        plain=plain,
        denoised=denoised,
        is_noise=train_classifiers(tables["floor"], IS_NOISE, rng),
        is_count=train_classifiers(_count_cases(tables, denoised), IS_COUNT, rng),
        seed=seed,
        clouds=len(np.union1d(tables["plain"].clouds, tables["floor"].clouds)),
        held_back_error=float(np.median(abs(_misses(plain, held_back)))),
    )
