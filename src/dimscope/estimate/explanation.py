"""Say what an estimate set aside, and how far it can be trusted."""

from dimscope.estimate.dimension import FAIR, Estimate, Signal
from dimscope.wording import counted, rounded

# The finest scale is worth a word if it reads this many times as high as the signal.
NOTABLE_RATIO = 1.25


def _noise_note(found: Estimate) -> str | None:
    noise, flat_count = found.signal.view.noise, found.signal.flat_count
    if noise is None:
        return None
    directions = noise.spectrum.count
    rooted = " of the values' square roots" if noise.columns.are_counts else ""
    above = f"above the noise, which is {noise.share:.0%} of the variance{rooted}"
    if flat_count is None:
        seen = f"{counted(directions, 'direction')} {'stands' if directions == 1 else 'stand'} {above}."
        count = found.signal.count
        if count and count.is_curved:
            return f"{seen} The signal curves through them."
        return f"{seen} No clear step sets the main ones apart." if directions > found.dimension else seen
    weaker = directions - flat_count
    rest = f"{counted(weaker, 'weaker one')} {'stands' if weaker == 1 else 'stand'}" if weaker else "No other stands"
    return f"The signal has {counted(flat_count, 'main direction')}. {rest} {above}."


def _order_note(found: Estimate) -> str | None:
    evidence, view = found.evidence, found.signal.view
    if found.signal.is_walk:
        return "The rows move by independent steps, as a random walk does, so the dimension was read from those steps."
    stride = evidence.track.stride * (view.stride if view.noise else 1)
    if stride > 1:
        return f"Rows that follow each other are alike, as in a recording, so only one in {stride:,} was compared."
    if evidence.track.is_curve:
        return (
            "The rows run along a path that does not come back on itself, so they were read as a curve. "
            "If they are a recording, it is too short to show the space that it moves in."
        )
    return None


def _clump_note(found: Estimate) -> str | None:
    looked_at = len(found.evidence.distinct.places)
    copies = looked_at - found.evidence.plain.space.n
    return f"{copies:,} of {looked_at:,} points are copies or near-copies and count once." if copies else None


def _fine_note(found: Estimate) -> str | None:
    if found.fine_dimension <= NOTABLE_RATIO * found.dimension:
        return None
    cause = "where the noise counts too" if found.signal.view.noise else "where faint noise would count too"
    return f"At the finest scale, {cause}, the dimension is {rounded(found.fine_dimension)}."


def _rival_note(rival: Signal) -> str:
    noise = rival.view.noise
    condition = (
        f"the weakest directions, {noise.share:.0%} of the variance, are noise" if noise else "none of it is noise"
    )
    return f"If instead {condition}, the dimension is {rival.reading.dimension:.3g}; the interval spans both readings."


def _count_note(found: Estimate) -> str | None:
    count = found.signal.count
    if not count or not (other := count.runner_up(FAIR)):
        return None
    lower, higher = sorted((count.best, other))
    return f"Both {lower} and {higher} are fair readings, and the interval spans them."


def _parts_note(found: Estimate) -> str | None:
    if not found.parts:
        return None
    *others, last = (f"{part.dimension:.3g} ({part.share:.0%} of the rows)" for part in found.parts)
    return f"The data fall into {len(found.parts)} parts, of dimension {', '.join(others)} and {last}."


def notes(found: Estimate) -> list[str]:
    sentences = [note(found) for note in (_parts_note, _clump_note, _order_note, _noise_note, _fine_note, _count_note)]
    sentences += [_rival_note(rival) for rival in found.rivals]
    if found.doubt:
        sentences.append(f"{found.doubt}. The estimate is therefore rough, and its range is no 95% interval.")
    return [sentence for sentence in sentences if sentence]


def headline(found: Estimate) -> str:
    low, high = found.interval
    kind = "95% interval" if found.calibrated else "rough range"
    return f"The signal varies in about {found.dimension:.3g} independent directions ({kind} {low:.3g} to {high:.3g})."
