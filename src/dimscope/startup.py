"""For processes of our own, which are short and spend much of their time on imports. A library must not do this."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """Imports make many objects and no garbage, and a process that is about to end has none worth finding."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
