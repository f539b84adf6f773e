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
    for metric, width in (("euclidean", 3), ("euclidean", 2000), ("cosine", 384), ("cityblock", 50)):
        points = rng.normal(size=(N, width))
        ours = seconds(lambda points=points, metric=metric: ds.spread_profile(points, metric=metric))
        theirs = seconds(lambda points=points, metric=metric: pairwise_distances(points, metric=metric), 2)
        row(f"Curve, {metric}, {N:,} x {width:,}", ours, "scikit-learn's distances alone", theirs)
    matrix = squareform(pdist(points))
    ours = seconds(lambda: ds.spread_profile(matrix, metric="precomputed"))
    row(f"Curve, a matrix of {N:,} points", ours, "one `exp` of the matrix", seconds(lambda: np.exp(-matrix)))


def graphs(rng: np.random.Generator) -> None:
    towns = rng.uniform(size=(N, 2))
    roads = np.unique(np.sort(Delaunay(towns).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    lengths = np.linalg.norm(towns[roads[:, 0]] - towns[roads[:, 1]], axis=1)
    for name, each in (("lengths", lengths), ("hops", np.ones(len(roads)))):
        graph = coo_array((each, tuple(roads.T)), shape=(N, N)).tocsr()
        ours = seconds(lambda each=each: ds.spread_profile(GraphSpace(np.column_stack([roads, each]))), 2)
        theirs = seconds(lambda graph=graph: shortest_path(graph, directed=False), 1)
        row(f"Curve, a graph of {N:,} nodes, by {name}", ours, "SciPy's shortest paths alone", theirs)


def anchors(rng: np.random.Generator) -> None:
    points = rng.normal(size=(1_000_000, 50))
    exact = seconds(lambda: ds.spread_profile(points[:16_000])) * (4096 * len(points) / 16_000**2)
    ours = seconds(lambda: ds.spread_profile(points, anchors=4096), 1)
    memory = peak_gigabytes(
        "import dimscope, numpy as n; dimscope.spread_profile(n.random.randn(10**6, 50), anchors=4096)"
    )
    row("4,096 anchors, 1,000,000 x 50", ours, "as many pairs at the rate of 16,000 x 50", exact, f"{memory:.2f} GB")


def run() -> None:
    for part in (metrics, graphs, anchors):
        part(np.random.default_rng(1))
