"""Other ways to d coordinates and back. Each chooses its settings on a fifth of its training rows."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from scipy.interpolate import RBFInterpolator
from scipy.ndimage import gaussian_filter1d
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.manifold import Isomap

from dimscope.koopman.views import as_masses, decode_bumps
from dimscope.transport import line

SMOOTHINGS = (1e-4, 1e-2, 0.1, 1, 10, 100, 1e4)
ISOMAP_NEIGHBOURS = (4, 6, 8, 12, 20)
BLURS = (0.1, 1, 2, 4, 8, 16, 32)  # cells
MOST_KNOTS = 1500  # while a smoothing is chosen
WIDTH, STEPS, BATCH, CHECK_EVERY = 256, 4000, 64, 100

Map = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Coder:
    encode: Map
    decode: Map

    def squared_error(self, rows: np.ndarray) -> float:
        return float(((self.decode(self.encode(rows)) - rows) ** 2).sum())


def _split(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows to fit and rows to judge. They come in random order."""
    return rows[len(rows) // 5 :], rows[: len(rows) // 5]


def pca(rows: np.ndarray, d: int) -> Coder:
    fitted = PCA(d, svd_solver="full").fit(rows)
    return Coder(fitted.transform, fitted.inverse_transform)


def pca_of_quantiles(rows: np.ndarray, d: int) -> Coder | None:
    """Each row is read as one signal. Its whole quantile function and its total are linear in the coordinates."""
    if as_masses(rows, rows.shape[1:]) is None:
        return None

    def quantiles(some: np.ndarray) -> np.ndarray:
        return line.embed(line.scores(some / some.sum(axis=1, keepdims=True)))

    totals = rows.sum(axis=1, keepdims=True)
    fitted = PCA(d, svd_solver="full").fit(quantiles(rows))
    back = LinearRegression().fit(fitted.transform(quantiles(rows)), np.hstack([totals, line.encode(rows / totals)]))

    def blurred(blur: float) -> Coder:
        """Quantiles that cross make spikes."""
        return Coder(
            lambda some: fitted.transform(quantiles(some)),
            lambda z: gaussian_filter1d(decode_bumps(back.predict(z), rows.shape[1:]), blur),
        )

    _, judged = _split(rows)
    return min(map(blurred, BLURS), key=lambda coder: coder.squared_error(judged))


def _spline(coordinates: np.ndarray, rows: np.ndarray, smoothing: float) -> Map:
    size = np.sqrt(coordinates.var(axis=0).sum())
    spline = RBFInterpolator(coordinates / size, rows, smoothing=smoothing)
    return lambda z: spline(z / size)


def _with_spline(embeddings: list[PCA | Isomap], rows: np.ndarray) -> Coder:
    """The best of the embeddings, with the thin-plate spline that leads back best."""
    fitted, judged = _split(rows)
    errors, coordinates = {}, {}
    for embedding in embeddings:
        coordinates[embedding] = embedding.fit_transform(rows)
        knots, places = _split(coordinates[embedding])
        for smoothing in SMOOTHINGS:
            spline = _spline(knots[:MOST_KNOTS], fitted[:MOST_KNOTS], smoothing)
            errors[embedding, smoothing] = ((spline(places) - judged) ** 2).sum()
    embedding, smoothing = min(errors, key=errors.__getitem__)
    return Coder(embedding.transform, _spline(coordinates[embedding], rows, smoothing))


def pca_with_spline(rows: np.ndarray, d: int) -> Coder:
    return _with_spline([PCA(d, svd_solver="full")], rows)


def isomap_with_spline(rows: np.ndarray, d: int) -> Coder:
    return _with_spline([Isomap(n_components=d, n_neighbors=k) for k in ISOMAP_NEIGHBOURS], rows)


def _layers(inputs: int, outputs: int) -> torch.nn.Sequential:
    linear, bend = torch.nn.Linear, torch.nn.SiLU
    return torch.nn.Sequential(linear(inputs, WIDTH), bend(), linear(WIDTH, WIDTH), bend(), linear(WIDTH, outputs))


def autoencoder(rows: np.ndarray, d: int) -> Coder:
    """Two hidden layers each way, on up to 128 principal components. It keeps the weights that were judged best."""
    torch.manual_seed(0)
    components = PCA(min(128, *rows.shape), svd_solver="full").fit(rows)
    size = components.transform(rows).std()

    def inputs(some: np.ndarray) -> torch.Tensor:
        return torch.tensor(components.transform(some) / size, dtype=torch.float32)

    fitted, judged = map(inputs, _split(rows))
    network = torch.nn.Sequential(_layers(fitted.shape[1], d), _layers(d, fitted.shape[1]))
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=STEPS)
    best, least_error = network, np.inf
    for step in range(1, STEPS + 1):
        batch = fitted[torch.randint(len(fitted), (BATCH,))]
        optimiser.zero_grad()
        (network(batch) - batch).square().mean().backward()
        optimiser.step()
        schedule.step()
        if step % CHECK_EVERY == 0 and (error := (network(judged) - judged).square().mean().item()) < least_error:
            best, least_error = deepcopy(network), error
    encoder, decoder = best.requires_grad_(False)
    return Coder(
        lambda some: encoder(inputs(some)).numpy(),
        lambda z: components.inverse_transform(size * decoder(torch.tensor(z)).double().numpy()),
    )


PEERS = {
    "PCA": pca,
    "PCA of quantiles": pca_of_quantiles,
    "PCA, spline back": pca_with_spline,
    "Isomap, spline back": isomap_with_spline,
    "Autoencoder": autoencoder,
}
