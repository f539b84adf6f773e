"""Print the table of docs/charts.md: `python benchmarks/charts.py FOLDER_OF_REAL_DATA [NAME ...]`."""

import sys
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from chart_peers import PEERS, Coder
from sklearn.datasets import load_digits
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor

import dimscope as ds
from dimscope.datasets import families

FOLDS = 5
FEW_ROWS, FOLDS_OF_MANY = 100, 2  # a larger data set is tested on only so many of its folds
SIMULATED_ROWS = 200
METHODS = ["Chart", *PEERS]


@dataclass(frozen=True)
class Meaning:
    """What nearest neighbours should tell from the coordinates."""

    title: str
    truth: np.ndarray
    score: Callable[[np.ndarray, np.ndarray], str]


@dataclass(frozen=True)
class Case:
    name: str
    values: np.ndarray
    d: int
    meaning: Meaning | None = None


def worst_r2(truth: np.ndarray, found: np.ndarray) -> str:
    return f"{r2_score(truth, found, multioutput='raw_values').min():.3f}"


def median_angle(truth: np.ndarray, found: np.ndarray) -> str:
    turns = (found @ [1, 1j]) * (truth @ [1, -1j])
    return f"{np.median(abs(np.angle(turns, deg=True))):.1f}°"


def cases(folder: Path) -> list[Case]:
    faces, cells = np.load(folder / "known/faces.npz"), np.load(folder / "known/head-direction.npz")
    heading = np.column_stack([np.cos(cells["angle"]), np.sin(cells["angle"])])
    rng = np.random.default_rng(0)
    return [
        Case("Faces", faces["images"], 3, Meaning("worst R² of the three angles", faces["pose"], worst_r2)),
        Case("Ages at death", np.load(folder / "known/deaths-by-age.npy"), 2),
        Case("Coffee spectra", ds.load(folder / "known/coffee-spectra.csv.gz").values, 2),
        Case("Dice", ds.load(folder / "snakeeyes_test.dat.gz", where={"label": 1}).values, 4),
        Case("Head-direction cells", cells["counts"], 2, Meaning("median error of heading", heading, median_angle)),
        Case("Digits", load_digits().images, 2),
        Case("Digits", load_digits().images, 10),
        Case("Simulated mixtures", families.mixtures(rng, SIMULATED_ROWS), 2),
        Case("Simulated arc", families.arc(rng, SIMULATED_ROWS), 1),
        Case("Simulated two bumps", families.two_bumps(rng, SIMULATED_ROWS), 3),
    ]


def flat_coder(chart: ds.KoopmanChart, shape: tuple[int, ...]) -> Coder:
    return Coder(
        lambda rows: chart.transform(rows.reshape(-1, *shape)),
        lambda coordinates: chart.inverse_transform(coordinates).reshape(len(coordinates), -1),
    )


def predicted(coder: Coder, rows: np.ndarray, truth: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    search = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": [3, 5, 10, 20, 40]})
    return search.fit(coder.encode(rows), truth).predict(coder.encode(unseen))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def error_cells(errors: dict[str, float]) -> list[str]:
    """The lowest are bold."""
    shown = {method: f"{error:.1%}" for method, error in errors.items()}
    best = shown[min(errors, key=errors.__getitem__)]
    return [f"**{best}**" if shown.get(method) == best else shown.get(method, "") for method in METHODS]


def run(case: Case) -> None:
    rows, shape = case.values.reshape(len(case.values), -1).astype(float), case.values.shape[1:]
    order = np.random.default_rng(0).permutation(len(rows))
    folds = np.array_split(order, FOLDS)[: FOLDS if len(rows) <= FEW_ROWS else FOLDS_OF_MANY]
    squares, predictions, geometries, spread = defaultdict(float), defaultdict(list), [], 0.0
    for test in folds:
        training = order[~np.isin(order, test)]
        chart = ds.KoopmanChart(case.d, rows="points", random_state=0).fit(rows[training].reshape(-1, *shape))
        geometries.append(chart.geometry_)
        spread += ((rows[test] - rows[training].mean(axis=0)) ** 2).sum()
        coders = [flat_coder(chart, shape), *(peer(rows[training], case.d) for peer in PEERS.values())]
        for method, coder in zip(METHODS, coders):
            if coder:
                squares[method] += coder.squared_error(rows[test])
            if coder and case.meaning:
                predictions[method].append(predicted(coder, rows[training], case.meaning.truth[training], rows[test]))

    errors = {method: np.sqrt(square / spread) for method, square in squares.items()}
    print_row(case.name, case.d, ", ".join(dict.fromkeys(geometries)), *error_cells(errors))
    if case.meaning:
        truth = case.meaning.truth[np.concatenate(folds)]
        scores = {method: case.meaning.score(truth, np.vstack(found)) for method, found in predictions.items()}
        print_row(f"… {case.meaning.title}", "", "", *(scores.get(method, "") for method in METHODS))


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module=r"sklearn\.manifold|scipy\.sparse")  # Isomap mends a graph in pieces
    folder, *names = sys.argv[1:]
    print_row("Data", "Coordinates", "Geometry", *METHODS)
    print("|---" * (3 + len(METHODS)) + "|")
    for case in cases(Path(folder)):
        if not names or case.name in names:
            run(case)
