"""Real data with an accepted answer."""

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.spatial.distance import cdist

import dimscope as ds

SURVEYS = {
    "big5-2014.csv": (r"[ENACO]\d+", [0], 5),
    "surveys/SD3.csv.gz": (r"[MNP]\d", [0], 3),
    "surveys/HSQ.csv.gz": (r"Q\d+", [-1], 4),
    "surveys/ECR.csv.gz": (r"Q\d+", [0], 2),
    "surveys/RSE.csv.gz": (r"Q\d+", [0], 1),
    "surveys/CFCS.csv.gz": (r"Q\d+", [0, -1], 1),
}


def fit(points, seed=0):
    return ds.IntrinsicDimension(random_state=seed).fit(points)


def test_surveys_round_to_their_design(real_data):
    right = {}
    for file, (columns, missing, design) in SURVEYS.items():
        right[file] = round(fit(ds.load(real_data / file, columns=columns, missing=missing)).dimension_) == design
    assert right["big5-2014.csv"]
    assert sum(right.values()) >= 5


@pytest.mark.parametrize("noise_share", [0, 0.3])
@pytest.mark.parametrize(
    ("file", "keys"), [("known/faces.npz", {"member": "images"}), ("snakeeyes_test.dat.gz", {"where": {"label": 1}})]
)
def test_faces_and_dice_have_three_dimensions(real_data, rng, file, keys, noise_share):
    points = ds.load(real_data / file, **keys).points.astype(float)
    deviation = np.sqrt(noise_share / (1 - noise_share) * points.var(axis=0).mean())
    found = fit(points + deviation * rng.normal(size=points.shape)).dimension_
    assert found == pytest.approx(3, abs=0.5 if noise_share else 0.3)


def test_head_direction_cells(real_data):
    fitted = fit(ds.load(real_data / "known/head-direction.npz", member="counts"))
    assert fitted.interval_[0] <= 1
    assert fitted.dimension_ < fitted.fine_dimension_ / 3


def test_sentences_do_not_depend_on_their_paraphrases_or_the_seed(real_data):
    sentences = np.load(real_data / "known/sentences.npy").astype(float)
    nearest = np.partition(cdist(sentences, sentences), 1)[:, 1]
    fits = [fit(sentences, seed) for seed in range(4)]
    dimensions = [each.dimension_ for each in fits]
    assert max(dimensions) < 1.1 * min(dimensions)
    assert fits[0].method_ == "participation ratio"
    assert fit(sentences[nearest > np.quantile(nearest, 0.09)]).dimension_ == pytest.approx(dimensions[0], rel=0.15)


def test_blood_cells_have_no_clear_count_and_say_so(real_data):
    fitted = fit(ds.load(real_data / "known/pbmc.h5ad"))
    assert not fitted.calibrated_
    assert fitted.noise_share_ > 0.5


@pytest.mark.parametrize("thing", [1, 2, 3])
def test_the_turns_of_one_object_are_a_curve(real_data, thing):
    coil = loadmat(real_data / "known/coil20.mat")
    fitted = fit(coil["X"][coil["Y"].ravel() == thing])
    assert "read as a curve" in fitted.notes_[-1]
    assert fitted.interval_[0] <= 1


def test_normalised_rna_mixtures_give_their_design(real_data):
    stored = np.load(real_data / "real/rna-mixtures.npz")
    assert 2 <= fit(np.log1p(stored["X"] / stored["total"][:, None] * 10_000)).dimension_ <= 3


@pytest.mark.parametrize("layer", ["layer0", "layer5_tokens", "layer6"])
def test_a_decoder_layer_follows_neither_the_seed_nor_wild_rows(real_data, rng, layer):
    states = np.load(real_data / "real/decoder-states.npz")[layer].astype(float)
    spoilt = states.copy()
    spoilt[7::50] = 10 * states.std(axis=0) * rng.normal(size=spoilt[7::50].shape)
    first, *others = fit(states), fit(states, seed=1), fit(spoilt)
    assert first.method_ == "participation ratio"
    assert [each.dimension_ for each in others] == pytest.approx([first.dimension_] * 2, rel=0.1)
