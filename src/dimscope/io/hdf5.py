"""HDF5 files: plain arrays, and the sparse counts of 10x Genomics."""

from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy.sparse import csr_array

from dimscope.errors import InputError
from dimscope.io.annotations import Annotations
from dimscope.io.foreign import PANDAS_STORE
from dimscope.io.market import tenx_annotations
from dimscope.io.members import Member

SPARSE_PARTS = ("data", "indices", "indptr")


def nodes_of(file: h5py.File) -> dict[str, Any]:
    """Every group and array, by its path. Links to other files are not followed."""
    nodes: dict[str, Any] = {}
    file.visititems(nodes.__setitem__)
    return nodes


def holds_numbers(node: Any) -> bool:
    return isinstance(node, h5py.Dataset) and node.dtype.kind in "biuf" and bool(node.shape)


def read_array(path: Path, name: str) -> np.ndarray:
    with h5py.File(path) as file:
        array = file[name]
        if array.external or array.is_virtual:
            raise InputError(f"the values of {name!r} lie in other files, which no checksum covers; copy them in")
        return array[()]


def _tenx_counts(path: Path, name: str, shape: tuple[int, ...]) -> csr_array:
    """They are stored by column with the cells in columns, which is by row with the cells in rows."""
    return csr_array(tuple(read_array(path, f"{name}/{part}") for part in SPARSE_PARTS), shape)


def _tenx_annotations(path: Path, name: str) -> Annotations:
    with h5py.File(path) as file:
        group = file[name]
        barcodes = group["barcodes"].asstr()[()].tolist()
        if "gene_names" in group:  # before Cell Ranger 3
            return tenx_annotations(barcodes, group["gene_names"].asstr()[()].tolist(), [])
        features, kinds = (group["features"][key].asstr()[()].tolist() for key in ("name", "feature_type"))
        return tenx_annotations(barcodes, features, kinds)


def _tenx_member(path: Path, group: h5py.Group) -> Member:
    n_genes, n_cells = group["shape"][:2].tolist()
    return Member(
        shape=(n_cells, n_genes),
        read=partial(_tenx_counts, path, group.name, (n_cells, n_genes)),
        stored_values=group["data"].size,
        annotations=partial(_tenx_annotations, path, group.name),
    )


def _groups_with(nodes: dict[str, Any], *keys: str) -> dict[str, h5py.Group]:
    return {name: node for name, node in nodes.items() if all(f"{name}/{key}" in nodes for key in keys)}


def hdf5_members(path: Path) -> dict[str, Member]:
    with h5py.File(path) as file:
        nodes = nodes_of(file)
        if "obs" in nodes and "var" in nodes and not holds_numbers(nodes["obs"]):
            from dimscope.io.h5ad import h5ad_members

            return h5ad_members(path)
        if any("pandas_type" in node.attrs for node in nodes.values()):
            raise PANDAS_STORE.refusal(path)
        if counts := _groups_with(nodes, *SPARSE_PARTS, "shape", "barcodes"):
            return {name: _tenx_member(path, group) for name, group in counts.items()}
        # One part of a sparse matrix is no data.
        sparse = _groups_with(nodes, *SPARSE_PARTS)
        arrays = {name: node for name, node in nodes.items() if name.rpartition("/")[0] not in sparse}
        return {
            name: Member(node.shape, partial(read_array, path, name))
            for name, node in arrays.items()
            if holds_numbers(node)
        }
