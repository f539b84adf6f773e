"""Curved charts. A spline leads from coordinates to rows, and a row's coordinates are those of its nearest point."""

from dataclasses import dataclass

import numpy as np

from dimscope.koopman.spline import Spline
from dimscope.koopman.views import decode_bumps
from dimscope.parallel import map_threads

BATCH_VALUES = 2**17
MOST_ROUNDS = 20
TOLERANCE = 1e-4  # a row has arrived when a step would take less than this share off its squared distance
ROUNDING = 1e-14  # of the squared spread of the surface
FIRST_DAMPING, MOST_DAMPING = 1e-3, 1e3
STEP = 1e-5  # of a finite difference, in widths of a bump


def _squares(vectors: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", vectors, vectors)


@dataclass(frozen=True)
class Surface:
    """The spline gives the rows themselves.

    Its own coordinates are called places. Those that users see are an affine function of them.
    """

    spline: Spline
    origin: np.ndarray  # (d,), the place whose coordinates are zero
    frame: np.ndarray  # (d, d), the step among places for a unit of each coordinate

    def _measured(self, rows: np.ndarray) -> np.ndarray:
        """Rows in the space in which the nearest point is sought. Principal scores are shorter and do as well."""
        return self.spline.subspace.encode(rows)

    def _points(self, places: np.ndarray) -> np.ndarray:
        """The surface in that space."""
        return self.spline.scores(places)

    def _slopes(self, places: np.ndarray, points: np.ndarray) -> np.ndarray:
        return self.spline.slopes(places)

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        return self.spline.values(places)

    def _row_slopes(self, places: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """(n, d, cells) derivatives at `places`, where the surface has these `rows`."""
        steps = STEP * np.eye(places.shape[1])
        return np.stack([(self.rows_at(places + step) - rows) / STEP for step in steps], axis=1)

    def _descend(self, targets: np.ndarray, places: np.ndarray, floor: float) -> np.ndarray:
        """Levenberg and Marquardt's method, with a damping and an end of its own for each row."""
        points = self._points(places)
        damping = np.full(len(places), FIRST_DAMPING)
        moving = np.arange(len(places))
        for _ in range(MOST_ROUNDS):
            gaps = targets[moving] - points[moving]
            slopes = self._slopes(places[moving], points[moving])
            pulls = slopes @ gaps[:, :, None]
            curvatures = slopes @ slopes.mT
            ridges = damping[moving] * curvatures.diagonal(axis1=1, axis2=2).mean(axis=1) + floor
            steps = np.linalg.solve(curvatures + ridges[:, None, None] * np.eye(places.shape[1]), pulls)

            trial_places = places[moving] + steps[:, :, 0]
            trial_points = self._points(trial_places)
            is_nearer = _squares(targets[moving] - trial_points) < _squares(gaps)
            places[moving[is_nearer]] = trial_places[is_nearer]
            points[moving[is_nearer]] = trial_points[is_nearer]
            damping[moving] = np.where(is_nearer, damping[moving] / 10, 10 * damping[moving] + 0.1)

            promised = (steps * pulls).sum(axis=(1, 2))
            moving = moving[(promised > TOLERANCE * _squares(gaps) + floor) & (damping[moving] < MOST_DAMPING)]
            if not len(moving):
                break
        return places

    def place(self, rows: np.ndarray) -> np.ndarray:
        """The place of each row's nearest point, sought from the nearest knot."""
        landmarks = self._points(self.spline.knots)
        centre = landmarks.mean(axis=0)
        landmarks -= centre
        sizes = _squares(landmarks)

        def search(batch: np.ndarray) -> np.ndarray:
            targets = self._measured(batch)
            nearest = (sizes - 2 * (targets - centre) @ landmarks.T).argmin(axis=1)
            return self._descend(targets, self.spline.knots[nearest], ROUNDING * sizes.mean() + 1e-300)

        return np.concatenate(map_threads(search, self._batches(rows), "chart"))

    def _batches(self, items: np.ndarray) -> list[np.ndarray]:
        size = max(1, BATCH_VALUES // max(len(self.spline.knots), len(self.spline.subspace.mean)))
        return np.split(items, range(size, len(items), size))

    def encode(self, rows: np.ndarray) -> np.ndarray:
        return (self.place(rows) - self.origin) @ np.linalg.inv(self.frame)

    def decode(self, coordinates: np.ndarray) -> np.ndarray:
        places = self.origin + coordinates @ self.frame
        return np.concatenate([self.rows_at(batch) for batch in self._batches(places)])

    def jacobians(self, rows: np.ndarray) -> np.ndarray:
        """On the surface, the derivative of the nearest point is the pseudo-inverse of the tangents (Eq. 22)."""
        places = self.place(rows)
        tangents = self.frame @ self._row_slopes(places, self.rows_at(places))
        return np.linalg.pinv(tangents).mT


@dataclass(frozen=True)
class TransportSurface(Surface):
    """The spline gives transport codes, so that a row moves where a plain spline would fade it."""

    shape: np.ndarray  # of a row

    def _measured(self, rows: np.ndarray) -> np.ndarray:
        return rows

    def _points(self, places: np.ndarray) -> np.ndarray:
        return self.rows_at(places)

    def _slopes(self, places: np.ndarray, points: np.ndarray) -> np.ndarray:
        return self._row_slopes(places, points)

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        return decode_bumps(self.spline.values(places), tuple(self.shape))


@dataclass(frozen=True)
class BlendedSurface(TransportSurface):
    """A plain spline adds what transport leaves out."""

    remainder: Spline

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        return super().rows_at(places) + self.remainder.values(places)
