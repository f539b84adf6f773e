"""Results as a notebook shows them."""

import numpy as np
import pytest
from sklearn import config_context

import dimscope as ds
from dimscope.datasets import families
from dimscope.notebook import html_table
from dimscope.wording import Number


def test_an_estimate_shows_its_number_and_interval_through_both_hooks(rng):
    fit = ds.IntrinsicDimension(random_state=0).fit(rng.normal(size=(300, 4)))
    table = fit._repr_mimebundle_(include=None, exclude=None)["text/html"]
    assert table == fit._repr_html_()
    assert f">{fit.dimension_:.3g} (95% interval {fit.interval_[0]:.3g} to {fit.interval_[1]:.3g})<" in table


def test_transport_shows_its_answer_or_why_it_has_none(rng):
    assert ">2<" in ds.TransportDimension().fit(families.gaussians(rng, 35))._repr_mimebundle_()["text/html"]
    silent = ds.TransportDimension().fit(rng.uniform(size=(30, 200)))
    assert ">no answer<" in silent._repr_html_()
    assert silent.reason_ in silent._repr_html_()


def test_a_profile_shows_its_peak_and_warns_of_its_ceiling():
    profile = ds.spread_profile(np.eye(100))
    assert f">{profile.peak:.3g} (near its ceiling)<" in profile._repr_html_()
    assert ">0<" in ds.spread_profile([0])._repr_html_()


@pytest.mark.parametrize("estimator", [ds.IntrinsicDimension, ds.TransportDimension])
def test_scikit_learn_keeps_its_diagram_before_a_fit_and_its_setting_for_text(estimator):
    assert "sk-top-container" in estimator()._repr_mimebundle_()["text/html"]
    with config_context(display="text"):
        assert list(estimator()._repr_mimebundle_()) == ["text/plain"]


def test_text_in_a_table_stays_text():
    assert html_table("<i>", [Number("<i>", "<i>", "<i>")], ["<i>"]).count("&lt;i&gt;") == 5
