import json
from dataclasses import replace

import numpy as np
import pytest

from dimscope.errors import InputError
from dimscope.estimate import calibration
from dimscope.estimate.training import fitting
from dimscope.estimate.training.cases import Cases, read_tables, write_tables
from dimscope.estimate.training.networks import Design
from dimscope.estimate.training.simulation import simulate_cases

pytestmark = pytest.mark.xdist_group("calibration")
TINY = Design(networks=2, hidden=(32, 16), epochs=30, jitter=0.02)


@pytest.fixture(scope="module")
def tables():
    return simulate_cases(777, range(200))


def test_the_shipped_calibration_fits_the_simulations_as_they_are_now(tables):
    shipped = calibration.load()
    all_misses = []
    for name, regressor in {"fine": shipped.fine, "plain": shipped.plain, "denoised": shipped.denoised}.items():
        cases = tables[name]
        assert regressor.ensemble.names == list(cases.names)
        prediction = regressor.predict(cases.values)
        misses = abs(prediction.log_dimension - np.log(cases.truths))
        assert np.mean(misses < regressor.reach * prediction.error) > 0.9
        all_misses.extend(misses)
    assert np.median(all_misses) < 0.05
    kinds = tables["kind"].of_statistics(np.isin(tables["kind"].names, shipped.kind.names))
    assert np.mean(shipped.kind.class_probabilities(kinds.values).argmax(axis=1) == kinds.truths) > 0.9


def test_a_regressor_learns_a_known_bias(rng):
    values = rng.uniform(0, 3, (2000, 4))
    truths = np.exp(values[:, 0] + 0.2 * values[:, 1])
    regressor = fitting.fit_regressor(Cases(np.array(list("abcd")), np.arange(2000), truths, values), TINY, rng)
    assert np.abs(regressor.predict(values).log_dimension - np.log(truths)).mean() < 0.02


def test_a_calibration_is_rebuilt_from_files_of_cases_and_survives_its_own(tables, tmp_path, monkeypatch):
    for design in ("FINE", "PLAIN", "KIND", "IS_COUNT"):
        monkeypatch.setattr(fitting, design, replace(TINY, networks=1))
    monkeypatch.setattr(fitting, "DENOISED", replace(TINY, networks=1, folds=2))
    write_tables(tables, tmp_path / "cases.npz")
    fitted = fitting.fit(read_tables([tmp_path / "cases.npz"]), 0)
    fitted.save(tmp_path / "calibration.json")
    loaded, values = calibration.load(tmp_path / "calibration.json"), tables["plain"].values
    expected = fitted.plain.predict(values).log_dimension
    np.testing.assert_allclose(loaded.plain.predict(values).log_dimension, expected, atol=0.02)


def test_a_calibration_of_another_format_or_for_other_statistics_is_refused(tmp_path):
    content = json.loads(calibration.SHIPPED.read_bytes())
    (tmp_path / "old.json").write_text(json.dumps(content | {"format": 2}))
    with pytest.raises(InputError, match="format 2"):
        calibration.load(tmp_path / "old.json")
    content["fine"]["ensemble"]["names"][3] = "renamed"
    (tmp_path / "renamed.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match="renamed"):
        calibration.load(tmp_path / "renamed.json")
