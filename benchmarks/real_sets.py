"""The real data sets of the steadiness benchmark. The files lie in the folder that DIMSCOPE_TEST_DATA names."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import model_states
import numpy as np
from scipy.io import loadmat
from sklearn.datasets import load_digits

import dimscope as ds

CACHE = Path("results/steadiness")


@dataclass(frozen=True)
class RealSet:
    name: str
    load: Callable[[], np.ndarray]
    is_recording: bool = False  # its halves are the earlier and the later one


def _path(file: str) -> Path:
    return Path(os.environ["DIMSCOPE_TEST_DATA"], file)


def _array(file: str, member: str = "X") -> np.ndarray:
    stored = np.load(_path(file))
    return stored if isinstance(stored, np.ndarray) else stored[member]


def _loaded(file: str, **keys) -> np.ndarray:
    return ds.load(_path(file), **keys).points


def _cell_line(file: str, line: str) -> np.ndarray:
    return _array(file)[_array(file, "line") == line]


def _normalised_mixtures() -> np.ndarray:
    file = "real/rna-mixtures.npz"
    return np.log1p(_array(file) / _array(file, "total")[:, None] * 10_000)


def _laser_delays() -> np.ndarray:
    return np.lib.stride_tricks.sliding_window_view(_array("known/laser.npy"), 10)


def _cached(name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    path = CACHE / f"{name}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        np.save(path, compute())
    return np.load(path)


def _text(model: str, pooling: str, layer: int) -> RealSet:
    name = f"{model.partition('/')[2]} {pooling} {layer}"
    return RealSet(name, partial(_cached, name, lambda: model_states.of_text(model)[pooling][layer]))


def _vision(model: str, layer: int) -> RealSet:
    name = f"{model.partition('/')[2]} {layer}"
    return RealSet(name, partial(_cached, name, lambda: model_states.of_photographs(model)[layer]))


def _members(label: str, file: str, members: str) -> list[RealSet]:
    return [RealSet(f"{label} {member}", partial(_array, file, member)) for member in members.split()]


def _whole(names: str) -> list[RealSet]:
    return [RealSet(name, partial(_array, f"real/{name}.npz")) for name in names.split()]


# These guided the design.
DEVELOPMENT = [
    *_members("distilgpt2", "real/decoder-states.npz", "layer0 layer3 layer5_tokens layer6"),
    *_members("resnet18", "real/resnet-pooled.npz", "1_maxpool 3_layer2 6_avgpool"),
    *_members("checkpoint", "real/checkpoints.npz", "step0 step300 step800"),
    _text("google-bert/bert-base-uncased", "first", 6),
    _text("google-bert/bert-base-uncased", "mean", 12),
    _vision("facebook/dinov2-small", 3),
    _vision("facebook/dinov2-small", 12),
    RealSet("sentences", partial(_array, "known/sentences.npy")),
    *_whole("three-cell-lines five-cell-lines"),
    RealSet("cell line H1975", partial(_cell_line, "real/three-cell-lines.npz", "H1975")),
    RealSet("cell line H2228", partial(_cell_line, "real/three-cell-lines.npz", "H2228")),
    RealSet("RNA mixtures, normalised", _normalised_mixtures),
    RealSet("blood cells", partial(_loaded, "known/pbmc.h5ad")),
    *_whole("nir amino-acids samson cyclo-octane"),
    RealSet("coffee spectra", partial(_loaded, "known/coffee-spectra.csv.gz")),
    RealSet("faces", partial(_array, "known/faces.npz", "images")),
    RealSet("dice", partial(_loaded, "snakeeyes_test.dat.gz", where={"label": 1})),
    RealSet("frey-faces", partial(_array, "real/frey-faces.npz")),
    RealSet("head direction", partial(_array, "known/head-direction.npz", "counts"), is_recording=True),
    RealSet("gait", partial(_array, "real/gait.npz"), is_recording=True),
    *_members("survey", "surveys/bank.npz", "big5 SD3 HSQ TMA bfi"),
]

# These were first scored once the estimate was finished.
UNSEEN = [
    *_members("distilgpt2", "real/decoder-states.npz", "layer4"),
    *_members("resnet18", "real/resnet-pooled.npz", "2_layer1 4_layer3"),
    *_members("checkpoint", "real/checkpoints.npz", "step350"),
    _text("google-t5/t5-small", "mean", 3),
    _text("intfloat/e5-small-v2", "mean", 12),
    _text("openai-community/gpt2", "last", 8),
    _vision("microsoft/resnet-50", 2),
    RealSet("cell line HCC827", partial(_cell_line, "real/three-cell-lines.npz", "HCC827")),
    *_whole("jasper juice"),
    RealSet("deaths by age", partial(_array, "known/deaths-by-age.npy")),
    RealSet("COIL-20", lambda: loadmat(_path("known/coil20.mat"))["X"]),
    RealSet("digits", lambda: load_digits().data),
    RealSet("laser", _laser_delays, is_recording=True),
    *_members("survey", "surveys/bank.npz", "KIMS FTI panas"),
]
