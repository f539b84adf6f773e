"""Rough coordinates for a cloud of points, from which a surface starts."""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from scipy.spatial.distance import pdist, squareform

from dimscope.koopman.subspace import principal_subspace


def _path_lengths(points: np.ndarray, neighbours: int) -> np.ndarray:
    """Along the links to each point's nearest. A spanning tree joins the groups that those leave apart."""
    distances = squareform(pdist(points))
    distances += 1e-9 * distances.max()  # SciPy takes a length of 0, as between copies, for no link
    reach = np.sort(distances, axis=1)[:, min(neighbours, len(points) - 1)]
    tree = minimum_spanning_tree(csr_array(distances)).toarray()
    is_linked = (distances <= reach[:, None]) | (tree > 0)
    return shortest_path(csr_array(distances * is_linked), "D", directed=False)


def unfold(points: np.ndarray, d: int, neighbours: int | None) -> np.ndarray:
    """Isomap's d coordinates, the widest first; with no `neighbours`, the principal components."""
    if neighbours is None:
        return principal_subspace(points, most=d, least=d).encode(points)
    products = -0.5 * _path_lengths(points, neighbours) ** 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    squares, directions = eigh(products, subset_by_index=[len(points) - d, len(points) - 1])
    return (directions * np.sqrt(squares.clip(0)))[:, ::-1]
