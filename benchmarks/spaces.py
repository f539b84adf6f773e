"""The spread curve on other kinds of input, against just computing the distances."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import Delaunay
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances
from timing import peak_gigabytes, row, seconds

import dimscope as ds
from dimscope.geometry.graph import GraphSpace

N = 6000


def metrics(rng: np.random.Generator) -> None:
    for metric, width in (("euclidean", 3), ("cosine", 384), ("cityblock", 50)):
        points = rng.normal(size=(N, width))
        ours = seconds(lambda points=points, metric=metric: ds.spread_profile(points, metric=metric))
        theirs = seconds(lambda points=points, metric=metric: pairwise_distances(points, metric=metric), 2)
        row(f"Curve, {metric}, {N:,} x {width:,}", ours, "scikit-learn's distances alone", theirs)
    matrix = squareform(pdist(points))
    ours = seconds(lambda: ds.spread_profile(matrix, metric="precomputed"))
    row(f"Curve, a matrix of {N:,} points", ours, "one `exp` of the matrix", seconds(lambda: np.exp(-matrix)))


def roads(rng: np.random.Generator, n: int) -> np.ndarray:
    """The edges (node, node, length) of a triangulation of random points."""
    towns = rng.uniform(size=(n, 2))
    ends = np.unique(np.sort(Delaunay(towns).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    return np.column_stack([ends, np.linalg.norm(towns[ends[:, 0]] - towns[ends[:, 1]], axis=1)])


def graphs(rng: np.random.Generator) -> None:
    by_lengths = roads(rng, N)
    by_hops = np.column_stack([by_lengths[:, :2], np.ones(len(by_lengths))])
    for name, edges in (("lengths", by_lengths), ("hops", by_hops)):
        graph = coo_array((edges[:, 2], tuple(edges[:, :2].astype(int).T)), shape=(N, N)).tocsr()
        ours = seconds(lambda edges=edges: ds.spread_profile(GraphSpace(edges)), 2)
        theirs = seconds(lambda graph=graph: shortest_path(graph, directed=False), 1)
        row(f"Curve, a graph of {N:,} nodes, by {name}", ours, "SciPy's shortest paths alone", theirs)


def anchors(rng: np.random.Generator) -> None:
    points = rng.normal(size=(1_000_000, 50))
    products = seconds(lambda: points[:4096] @ points[:10_000].T) * len(points) / 10_000
    ours = seconds(lambda: ds.spread_profile(points, anchors=4096), 1)
    memory = peak_gigabytes(
        "-c", "import dimscope, numpy as n; dimscope.spread_profile(n.random.randn(10**6, 50), anchors=4096)"
    )
    row("4,096 anchors, 1,000,000 x 50", ours, "their products alone", products, f"{memory:.2f} GB")


def run() -> None:
    for part in (metrics, graphs, anchors):
        part(np.random.default_rng(1))
