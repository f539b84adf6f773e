"""What the estimators take in Python: sparse arrays, tensors, AnnData, masked arrays, data frames, and metrics."""

import io
import json

import anndata
import numpy as np
import pandas as pd
import pytest
import torch
from helpers import write_anndata
from scipy import sparse
from scipy.spatial import distance
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

import dimscope as ds
from dimscope import checks
from dimscope.checks import as_array, as_points
from dimscope.cli import main
from dimscope.geometry.neighbours import nearest
from dimscope.geometry.spaces import as_space, is_squared
from dimscope.geometry.sparse import SparseSpace
from dimscope.metrics import ALIASES, BOOLEAN_METRICS, SPARSE_METRICS

COUNTS = np.random.default_rng(1).poisson(0.6, (50, 16)).astype(float)
TENSOR = torch.tensor(COUNTS)
HOLDERS = {
    "sparse array": sparse.coo_array(COUNTS),
    "sparse matrix": sparse.csc_matrix(COUNTS.astype(np.uint8)),
    "sparse lists": sparse.lil_array(COUNTS),
    "sparse AnnData": anndata.AnnData(sparse.csr_matrix(COUNTS)),
    "sparse tensor": TENSOR.bfloat16().to_sparse(),
    "AnnData view": anndata.AnnData(np.vstack([COUNTS, COUNTS]))[:50],
    "bfloat16": TENSOR.bfloat16(),
    "float8": TENSOR.to(torch.float8_e4m3fn),
    "requires grad": TENSOR.clone().requires_grad_() * 1,
    "list of tensors": list(TENSOR.bfloat16()),
    "nothing masked": np.ma.array(COUNTS),
    "nullable frame": pd.DataFrame(COUNTS).convert_dtypes(),
}


def distances(data, metric="euclidean"):
    space = as_space(data, metric)
    return space.distances(np.arange(space.n))


@pytest.mark.parametrize("name", HOLDERS)
def test_every_holder_of_numbers_is_measured_as_its_array(name):
    data = HOLDERS[name]
    assert isinstance(as_array(data, "X"), sparse.csr_array if name.startswith("sparse") else np.ndarray)
    np.testing.assert_allclose(ds.spread_profile(data, [0.5]).spread, ds.spread_profile(COUNTS, [0.5]).spread)
    np.testing.assert_allclose(ds.knn_smooth(data, 4), ds.knn_smooth(COUNTS, 4))
    found, expected = (ds.TransportDimension().fit(each).singular_values_ for each in (data, COUNTS))
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize("X", [COUNTS, sparse.csr_matrix(COUNTS)], ids=["dense", "sparse"])
def test_an_anndata_that_stays_on_disk(tmp_path, X):
    write_anndata(anndata.AnnData(X), tmp_path / "a.h5ad")
    cells = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    np.testing.assert_array_equal(as_points(cells), COUNTS)


def test_conversion_copies_nothing_that_it_need_not_and_changes_nothing():
    single, rows = COUNTS.astype(np.float32), sparse.csr_matrix(COUNTS)
    assert as_array(single, "X") is single
    assert np.shares_memory(as_array(torch.from_numpy(single), "X"), single)
    assert np.shares_memory(as_array(rows, "X").data, rows.data)
    repeated = sparse.csr_array(([1.0, 2.0, 3.0, 4.0], [1, 0, 1, 0], [0, 3, 4]))
    assert distances(repeated, "cosine")[0, 1] == pytest.approx(distance.cosine([2, 4], [4, 0]))
    assert repeated.data.tolist() == [1, 2, 3, 4]


def test_masked_cells_are_filled_and_never_measured(rng):
    flat = rng.normal(size=(200, 2)) @ rng.normal(size=(2, 10))
    mask = rng.random(flat.shape) < 0.02
    hiding = np.ma.array(np.where(mask, 1e9, flat), mask=mask)
    for data in (hiding, list(hiding)):
        np.testing.assert_allclose(distances(data), cdist(flat, flat), atol=1e-3)
    with pytest.raises(ds.InputError, match="NaN"):
        ds.TransportDimension().fit(np.ma.masked_equal(COUNTS, 3))
    hiding[7] = np.ma.masked
    with pytest.raises(ds.InputError, match="row 7 is masked throughout"):
        as_points(hiding)


def test_a_gap_in_a_frame_or_a_sparse_array_is_named_by_row():
    gapped = COUNTS.copy()
    gapped[6, 0] = np.nan
    for data in (pd.DataFrame(gapped).convert_dtypes(), sparse.csr_array(gapped)):
        with pytest.raises(ds.InputError, match="row 6 holds a NaN"):
            as_space(data)


@pytest.mark.parametrize("unit", [1, 1e-25])
@pytest.mark.parametrize("metric", SPARSE_METRICS)
def test_sparse_distances_are_the_dense_ones_and_0_between_copies(rng, metric, unit):
    points = rng.normal(size=(90, 40)) * (rng.random((90, 40)) < 0.3)
    points[:, 0] += 50
    points[1], points[3] = points[0], points[2] * (1 + 1e-7 * rng.normal(size=40))
    points *= unit
    space, dense = as_space(sparse.csr_array(points), metric), as_space(points, metric)
    space.tile_columns = 32
    rows, groups = np.arange(90), rng.integers(90, size=(5, 8))
    groups[0, :4] = range(4)
    assert isinstance(space, SparseSpace)
    assert (space.most_dimensions, space.distances(rows)[0, 1]) == (40, 0)
    np.testing.assert_allclose(space.distances(rows), cdist(points, points, metric), atol=1e-12 * space.unit)

    for found, expected in ((space, dense), (space.unsquared(), dense.unsquared())):
        np.testing.assert_allclose(found.distances(rows), expected.distances(rows), rtol=1e-6)
        np.testing.assert_allclose(found.among(groups), expected.among(groups), rtol=1e-6)
        np.testing.assert_allclose(nearest(found, 3).distances, nearest(expected, 3).distances, rtol=1e-6)
        part = found.subset(rows[::-2])
        np.testing.assert_allclose(part.distances(rows[:9]), expected.distances(rows[::-2][:9])[:, ::-2], rtol=1e-6)


def test_sparse_rows_with_no_direction_are_named():
    points = sparse.csr_array([[1.0, 2, 0], [3, 3, 3], [0, 0, 0]])
    with pytest.raises(ds.InputError, match="row 2 is all zeros"):
        as_space(points, "cosine")
    with pytest.raises(ds.InputError, match=r"row 1 \(and 1 more\) is constant"):
        as_space(points, "correlation")


def test_sparse_rows_become_dense_only_within_the_limit(monkeypatch):
    points = sparse.csr_array(COUNTS)
    np.testing.assert_array_equal(distances(points, "chebyshev"), cdist(COUNTS, COUNTS, "chebyshev"))
    monkeypatch.setattr(checks, "MOST_DENSE_VALUES", 100)
    ds.spread_profile(points, [1])
    for call in (lambda X: as_space(X, "chebyshev"), lambda X: ds.knn_smooth(X, 3), ds.TransportDimension().fit):
        with pytest.raises(ds.InputError, match="needs dense rows, and 50 x 16 sparse values are over the limit"):
            call(points)


@pytest.mark.parametrize("alias", ALIASES)
def test_an_alias_is_scipys_and_acts_as_the_full_name(alias):
    points = COUNTS > 0
    np.testing.assert_array_equal(cdist(points, points, alias), cdist(points, points, ALIASES[alias]))
    found, expected = (as_space(points, name).unsquared() for name in (alias.upper(), ALIASES[alias]))
    np.testing.assert_array_equal(found.distances(np.arange(50)), expected.distances(np.arange(50)))


def test_an_alias_passes_every_door(workflow, capsys):
    file = workflow.folder / "a.npy"
    np.save(file, COUNTS)
    assert ds.load(file, metric="Cos").metric == "cosine"
    for metric in ("sqe", "sqeuclidean"):
        main(["estimate", str(file), "--metric", metric, "--json"])
    first, second = capsys.readouterr().out.split("\n}\n")[:2]
    assert first == second
    workflow.run({"papers": [], "datasets": {"a": {"source": "a.npy", "metric": "CO"}}}, "results/data/a/prepared")
    assert workflow.record("data/a/prepared/record.json")["metric"] == "correlation"


@pytest.mark.parametrize("dimension", [1, 3, 15])
def test_squared_distances_are_told_from_true_ones(rng, dimension):
    points = np.column_stack([rng.normal(size=(600, dimension)), np.full(600, 3)])
    for metric in ("cosine", "sqeuclidean", "euclidean", "cityblock", "chebyshev"):
        matrix = cdist(points, points, metric).round(4)
        assert is_squared(as_space(matrix, "precomputed")) == (metric in ("cosine", "sqeuclidean"))


def test_a_matrix_of_neighbours_only_is_refused_and_one_with_copies_is_not(tmp_path, rng):
    points = rng.normal(size=(100, 3))
    neighbours = kneighbors_graph(points, 10, mode="distance")
    sparse.save_npz(tmp_path / "a.npz", neighbours)
    with pytest.raises(ds.InputError, match="Absent pairs"):
        ds.load(tmp_path / "a.npz", metric="precomputed")
    for matrix in (neighbours, neighbours.maximum(neighbours.T).toarray()):
        with pytest.raises(ds.InputError, match=r"Absent pairs.*`format` to edges"):
            ds.spread_profile(matrix, metric="precomputed")
    copies = points[rng.integers(3, size=100)]
    np.testing.assert_array_equal(distances(cdist(copies, copies), "precomputed"), cdist(copies, copies))


def test_jensen_shannon_refuses_negative_rows_and_puts_proportional_ones_at_0(rng):
    shares = rng.dirichlet(np.ones(30), 40)
    found = distances(np.vstack([shares, 3.3 * shares]), "jensenshannon")
    assert not found.diagonal(40).any()
    np.testing.assert_allclose(found[:40, :40], np.nan_to_num(cdist(shares, shares, "jensenshannon")), atol=1e-7)
    shares[4, 2] = -1e-9
    with pytest.raises(ds.InputError, match="row 4 holds a negative value"):
        as_space(shares, "jensenshannon")


@pytest.mark.parametrize("metric", BOOLEAN_METRICS)
def test_boolean_metrics_take_masks_and_refuse_other_values(metric):
    mask = COUNTS > 0
    np.testing.assert_array_equal(distances(mask.astype(np.uint8) * 255, metric), cdist(mask, mask, metric))
    assert distances([[0, 0], [0, 0], [0, 1]], metric)[0, 1] == 0
    for points in (mask + 1, COUNTS, 2.0 * mask - 1):
        with pytest.raises(ds.InputError, match="needs binary rows"):
            as_space(points, metric)


@pytest.mark.parametrize("metric", ["russellrao", "yule", "test_cosine"])
def test_what_is_no_distance_is_refused(metric):
    with pytest.raises(ds.InputError, match=r"is no distance|metric must be"):
        as_space(COUNTS > 0, metric)


@pytest.mark.parametrize("geometry", ["auto", "network"])
def test_a_chart_is_saved_after_a_generator_and_a_damaged_one_gets_a_message(tmp_path, geometry):
    signals, path = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32), tmp_path / "chart.npz"
    chart = ds.KoopmanChart(steps=100, random_state=np.random.default_rng(0), geometry=geometry).fit(signals)
    chart.save(path)
    np.testing.assert_array_equal(ds.KoopmanChart.load(path).transform(signals), chart.transform(signals))

    whole, arrays = path.read_bytes(), dict(np.load(path))
    damaged = [whole[:at] + bytes(40) + whole[at + 40 :] for at in range(0, len(whole) - 40, len(whole) // 20)]
    changes = [{key: value for key, value in arrays.items() if key != lost} for lost in arrays]
    for changed in [*changes, arrays | {"about": json.dumps({"format": 1})}, arrays | {"axes": np.eye(2)}]:
        np.savez(content := io.BytesIO(), **changed)
        damaged.append(content.getvalue())
    for content in [b"", whole[:500], *damaged]:
        path.write_bytes(content)
        with pytest.raises(ds.InputError, match=r"chart\.npz is not a chart"):
            ds.KoopmanChart.load(path)


def test_the_plot_of_a_file_with_dollars_in_its_name(tmp_path):
    np.savetxt(tmp_path / "cost_$5_to_$10.csv", COUNTS, delimiter=",")
    main(["estimate", str(tmp_path / "cost_$5_to_$10.csv"), "--plot", str(tmp_path / "a.svg")])
    assert "cost_$5_to_$10.csv" in (tmp_path / "a.svg").read_text()
