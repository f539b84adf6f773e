"""The geometries in which rows can be charted: what a spline has to give back, and which rows are near."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from dimscope.errors import InputError
from dimscope.koopman.subspace import principal_subspace
from dimscope.transport import codes, parts
from dimscope.transport.bundle import masses_of
from dimscope.transport.masses import NotMasses, as_signals, change_per_cell

POSITION_AXES = 64
SHORTEST_SIGNAL = 8  # cells, along each side
LEAST_ZEROS = 0.1  # the share of them in a table of counts


@dataclass(frozen=True)
class View:
    geometry: str  # "plain", "transport" or "blend"
    shape: tuple[int, ...]  # of a row
    rows: np.ndarray  # (n, cells)
    targets: np.ndarray  # (n, columns): the rows themselves, or their transport codes
    positions: np.ndarray  # (n, axes), whose distances are those of the geometry

    def take(self, chosen: np.ndarray) -> "View":
        rows = self.rows[chosen]
        targets = rows if self.targets is self.rows else self.targets[chosen]
        return replace(self, rows=rows, targets=targets, positions=self.positions[chosen])

    def decode(self, targets: np.ndarray) -> np.ndarray:
        return targets if self.geometry == "plain" else decode_bumps(targets, self.shape)


def decode_bumps(targets: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Flat rows, from the mass and then the transport code of each of their bumps."""
    rows = np.zeros((len(targets), prod(shape)))
    for bump in np.split(targets, targets.shape[1] // (1 + codes.width(shape)), axis=1):
        rows += bump[:, :1] * codes.decode(bump[:, 1:], shape).reshape(rows.shape)
    return rows


def as_masses(rows: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
    """The rows as signals or images of unit mass, if they can be taken for that."""
    if min(shape) < SHORTEST_SIGNAL:
        return None
    try:
        return as_signals(rows.reshape(-1, *shape))
    except NotMasses:
        return None


def principal_scores(points: np.ndarray) -> np.ndarray:
    return principal_subspace(points, POSITION_AXES).encode(points)


def _are_counts(rows: np.ndarray) -> bool:
    return bool(rows.min() == 0 and np.mean(rows == 0) > LEAST_ZEROS and np.all(rows == rows.round()))


def plain_view(rows: np.ndarray, shape: tuple[int, ...]) -> View:
    """Large counts are noisier than small ones, so counts are compared by their square roots."""
    compared = np.sqrt(rows) if len(shape) == 1 and _are_counts(rows) else rows
    return View("plain", shape, rows, rows, principal_scores(compared))


def transport_view(rows: np.ndarray, signals: np.ndarray) -> View:
    """`signals` are the rows at unit mass. Transport leaves their height alone, so that is a code of its own."""
    masses = masses_of(signals)
    totals = rows.sum(axis=1, keepdims=True)
    # A change of height counts as much as the shift that would change a row as much.
    cells_per_share = np.linalg.norm(masses) / np.sqrt(len(masses)) / change_per_cell(masses)
    targets, positions = [], []
    for shares, shapes in parts.split(masses, parts.count_parts(masses)):
        bump_codes = codes.encode(shapes)
        bump_masses = shares * totals
        targets += [bump_masses, bump_codes]
        heights = cells_per_share * bump_masses / bump_masses.mean()
        places = bump_codes * codes.weights(shapes, bump_codes)
        positions.append(np.sqrt(shares.mean()) * np.hstack([heights, places]))
    return View("transport", signals.shape[1:], rows, np.hstack(targets), principal_scores(np.hstack(positions)))


def blended_view(plain: View, transport: View) -> View:
    """The two geometries count equally."""
    positions = [view.positions / (np.linalg.norm(view.positions) or 1) for view in (plain, transport)]
    return replace(transport, geometry="blend", positions=np.hstack(positions))


def views_of(rows: np.ndarray, shape: tuple[int, ...], geometry: str) -> list[View]:
    """The view of the named geometry. For "auto", all that suit the rows, with the preferred first."""
    plain = plain_view(rows, shape)
    signals = None if geometry == "plain" else as_masses(rows, shape)
    if signals is None:
        if geometry in ("transport", "blend"):
            raise InputError(
                f"the {geometry} geometry needs signals or grey images with a baseline of zero, and with at least "
                f"{SHORTEST_SIGNAL} cells along each side"
            )
        return [plain]
    transport = transport_view(rows, signals)
    return [view for view in (transport, blended_view(plain, transport), plain) if geometry in ("auto", view.geometry)]
