"""A surface in the making: it starts from rough coordinates, is relaxed, and takes in more rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch

from dimscope.koopman.relaxation import first_layout, relax
from dimscope.koopman.spline import Layout, SplineFitter
from dimscope.koopman.subspace import principal_subspace
from dimscope.koopman.surfaces import BlendedSurface, Surface, TransportSurface
from dimscope.koopman.unfolding import unfold
from dimscope.koopman.views import View

NEIGHBOURS = 8
SPARE_AXES = 3
ROOMY_STEPS = 40
FRAME_ROWS = 500


@dataclass(frozen=True)
class Draft:
    view: View  # of all the rows
    members: np.ndarray  # the rows that it is fitted to
    layout: Layout  # with a place for each of the members

    @cached_property
    def surface(self) -> Surface:
        view, places = self.view.take(self.members), self.layout.places
        fitter = SplineFitter(self.layout)
        spline = fitter.fit(view.targets)
        origin, frame = np.zeros(places.shape[1]), np.eye(places.shape[1])
        if view.geometry == "plain":
            return Surface(spline, origin, frame)
        moved = TransportSurface(spline, origin, frame, np.array(view.shape))
        if view.geometry == "transport":
            return moved
        remainder = fitter.fit(view.rows - moved.decode(places))
        return BlendedSurface(spline, origin, frame, moved.shape, remainder)

    def relaxed(self, steps: int, device: torch.device) -> "Draft":
        return replace(self, layout=relax(self.layout, self.view.positions[self.members], steps, device))

    def grown(self, rows: np.ndarray) -> "Draft":
        """With these rows too, each at its nearest point of the surface."""
        new = rows[~np.isin(rows, self.members)]
        if not len(new):
            return self
        places = np.vstack([self.layout.places, self.surface.place(self.view.rows[new])])
        return Draft(self.view, np.concatenate([self.members, new]), replace(self.layout, places=places))

    def finished(self) -> Surface:
        """The surface with centred, uncorrelated coordinates, of which the first changes a row most.

        In the transport geometry their unit is a cell of W2, and in the others their standard deviation.
        """
        some = replace(self.layout, places=self.layout.places[:FRAME_ROWS])
        slopes = SplineFitter(some).fit(self.view.positions[self.members[:FRAME_ROWS]]).slopes(some.places)
        metric = (slopes @ slopes.mT).mean(axis=0)
        to_lengths = np.linalg.cholesky(metric + 1e-12 * metric.trace() * np.eye(len(metric)))

        lengths = self.layout.places @ to_lengths
        principal = principal_subspace(lengths, most=len(metric), least=len(metric))
        frame = principal.axes @ np.linalg.inv(to_lengths)
        if self.view.geometry != "transport":
            spreads = principal.encode(lengths).std(axis=0)
            frame *= np.maximum(spreads, 1e-6 * spreads[0])[:, None]
        return replace(self.surface, origin=self.layout.places.mean(axis=0), frame=frame)


def _untangled(positions: np.ndarray, d: int, device: torch.device) -> np.ndarray:
    """Isomap crumples a direction that is much weaker than the others. With spare axes it can straighten first."""
    roomy = first_layout(unfold(positions, d + SPARE_AXES, NEIGHBOURS), positions, device)
    return unfold(relax(roomy, positions, ROOMY_STEPS, device).places, d, NEIGHBOURS)


def first_draft(view: View, members: np.ndarray, d: int, start: str, device: torch.device) -> Draft:
    """`start` is "flat" for principal components, "unfolded" for Isomap, or "untangled"."""
    positions = view.positions[members]
    if start == "untangled":
        coordinates = _untangled(positions, d, device)
    else:
        coordinates = unfold(positions, d, NEIGHBOURS if start == "unfolded" else None)
    return Draft(view, members, first_layout(coordinates, positions, device))
