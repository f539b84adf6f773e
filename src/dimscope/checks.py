"""Checks on the arrays that users pass in."""

import math
import sys
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from dimscope.dataset import Dataset, is_sparse
from dimscope.defaults import MOST_DENSE_VALUES
from dimscope.errors import InputError
from dimscope.gaps import fill_gaps

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ABSENT_PAIRS = (
    "Absent pairs would count as copies. Give the distances of all pairs, "
    "or list the neighbours and their distances in an edge list, and set `format` to edges"
)


def _is_a(data: Any, library: str, name: str) -> bool:
    """No object comes from a library that is not loaded, so none is loaded to find out."""
    return isinstance(data, getattr(sys.modules.get(library), name, ()))


def _from_tensor(tensor: Any) -> Any:
    import torch

    tensor = tensor.detach().cpu()
    if tensor.is_quantized:
        tensor = tensor.dequantize()
    if tensor.layout == torch.strided:
        numpy_lacks_type = tensor.is_floating_point() and tensor.element_size() < 4 and tensor.dtype != torch.float16
        return (tensor.float() if numpy_lacks_type else tensor).numpy(force=True)
    if tensor.ndim != 2 or tensor.dense_dim():
        return _from_tensor(tensor.to_dense())

    from scipy.sparse import coo_array

    cells = tensor.to_sparse_coo().coalesce()
    values = _from_tensor(cells.values())
    values = values.astype(np.float32) if values.dtype == np.float16 else values  # SciPy has no sparse float16
    return coo_array((values, tuple(cells.indices().numpy())), tuple(tensor.shape))


def _from_anndata(data: Any, what: str) -> Any:
    values = data.X
    if values is None:
        raise InputError(f"{what}: this AnnData has no X; pass one of its layers or of its obsm")
    return values.to_memory() if hasattr(values, "to_memory") else values  # a sparse X may lie on disk


def _from_sparse(data: Any) -> "np.ndarray | csr_array":
    """With sorted columns and no cell stored twice. The caller's matrix is never changed."""
    from scipy.sparse import csr_array

    if data.ndim != 2:
        return data.toarray()
    rows = data if type(data) is csr_array else csr_array(data)
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return rows


def _from_dense(data: Any, what: str) -> np.ndarray:
    try:
        array = np.asarray(data)
        if array.dtype.kind == "O" and _is_a(data, "pandas", "DataFrame"):
            array = data.to_numpy(object, na_value=np.nan)
        if array.dtype.kind == "O":
            array = array.astype(float)
        if np.ma.is_masked(data):
            array = np.where(data.mask, np.nan, array)
    except (ValueError, TypeError) as error:
        sizes = [np.size(row) for row in data] if isinstance(data, list | tuple | np.ndarray) else []
        for row, size in enumerate(sizes):
            if size != sizes[0]:
                raise InputError(f"{what}: row {row} has {size} values, but row 0 has {sizes[0]}") from None
        raise InputError(f"{what} must hold numbers only: {error}") from None
    is_short_float = array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32)  # such as JAX's bfloat16
    return array.astype(np.float32) if is_short_float else array


def _has_masked_cells(data: Any) -> bool:
    return any(map(np.ma.is_masked, data if isinstance(data, list | tuple) else [data]))


def _lists_foreign_rows(data: Any) -> bool:
    """NumPy would drop the masks of the rows in a list, and fail on many tensors."""
    if not isinstance(data, list | tuple):
        return False
    return _has_masked_cells(data) or any(_is_a(row, "torch", "Tensor") for row in data)


def as_array(data: Any, what: str) -> "np.ndarray | csr_array":
    """Whatever holds real numbers, as an array in its own dtype. Sparse data stay sparse, and a masked cell is NaN."""
    if isinstance(data, Dataset):
        if not data.has_coordinates:
            raise InputError(f"{what} must have coordinates, and a distance matrix or a graph has none")
        data = data.values
    if _is_a(data, "anndata", "AnnData"):
        data = _from_anndata(data, what)
    if _is_a(data, "torch", "Tensor"):
        data = _from_tensor(data)
    if _lists_foreign_rows(data):
        data = [as_numbers(row, what) for row in data]
    array = _from_sparse(data) if is_sparse(data) else _from_dense(data, what)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must hold real numbers, not {array.dtype}")
    return array


def densified(array: "np.ndarray | csr_array", why: str) -> np.ndarray:
    """`why` starts the message for sparse data that are too large, as in "smoothing needs"."""
    if isinstance(array, np.ndarray):
        return array
    if math.prod(array.shape) > MOST_DENSE_VALUES:
        raise InputError(
            f"{why} dense rows, and {array.shape[0]:,} x {array.shape[1]:,} sparse values are over the limit of "
            f"{MOST_DENSE_VALUES:,} for that; take fewer rows or columns"
        )
    return array.toarray()


def as_numbers(data: Any, what: str) -> np.ndarray:
    """A dense real array, in the dtype that it came in where that is numeric."""
    return densified(as_array(data, what), f"{what}: this method needs")


def refuse_rows(bad: np.ndarray, what: str, problem: str, error: type[InputError] = InputError) -> None:
    """Name the first row in which `bad` holds anywhere."""
    if bad.any():
        rows = np.flatnonzero(bad.reshape(len(bad), -1).any(axis=1))
        more = f" (and {len(rows) - 1} more)" if len(rows) > 1 else ""
        raise error(f"{what}: row {rows[0]}{more} {problem}")


def refuse_absent_pairs(matrix: Any) -> None:
    """A sparse matrix may leave out only what copies and the diagonal explain."""
    if is_sparse(matrix) and matrix.nnz < 0.5 * matrix.shape[0] * (matrix.shape[1] - 1):
        raise InputError(f"the distance matrix is sparse. {ABSENT_PAIRS}")


def rows_holding(points: "csr_array", bad: np.ndarray) -> np.ndarray:
    """For each sparse row, whether `bad` holds for any of its stored values."""
    ends = np.searchsorted(np.flatnonzero(bad), points.indptr)
    return np.diff(ends) > 0


def as_rows(data: Any) -> "np.ndarray | csr_array":
    """A finite matrix with a point in each row, and with masked cells filled. A flat list is points on a line."""
    points = as_array(data, "X")
    if points.ndim == 1 or (isinstance(data, Dataset) and points.ndim > 2):
        points = points.reshape(len(points), -1 if points.size else 1)
    if points.ndim != 2 or 0 in points.shape:
        raise InputError(f"X must have a row for each point and at least one value; its shape is {points.shape}")
    not_finite = "holds a NaN or an infinity"
    if not isinstance(points, np.ndarray):
        refuse_rows(rows_holding(points, ~np.isfinite(points.data)), "X", not_finite)
        return points
    if not _has_masked_cells(data):
        if not np.isfinite([points.min(), points.max()]).all():
            refuse_rows(~np.isfinite(points), "X", not_finite)
        return points
    refuse_rows(np.isinf(points), "X", not_finite)
    refuse_rows(np.isnan(points).sum(axis=1) == points.shape[1], "X", "is masked throughout; leave it out")
    return fill_gaps(points)


def as_points(data: Any) -> np.ndarray:
    """`as_rows`, dense and in float64."""
    return np.ascontiguousarray(densified(as_rows(data), "X: this method needs"), dtype=float)


def as_seed(random_state: Any) -> int:
    """A whole number is the seed itself, as it is in the command and the workflow."""
    if isinstance(random_state, Integral):
        return as_count(random_state, "random_state", 0)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**32))

    from sklearn.utils import check_random_state

    return int(check_random_state(random_state).randint(2**31))


def as_count(value: Any, what: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}")
    return int(value)
