"""Which data sets a run measures, and where their files are."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from settings import ConfigError, Settings, suggestion

MOST_FILES = 10_000
# These act after the data are read, so editing one must not read them again.
LATER_KEYS = {
    "source",
    "stand_in",
    "on_demand",
    "samples",
    "sample_size",
    "smoothing",
    "methods",
    "expected_dimension",
    "transport_rows",
    "chart_dimension",
    "shards",
    "anchors",
    "precision",
}


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _expand(source: str, key: list[str]) -> list[str]:
    if not (count := re.search(r"\{(\d+)\.\.(\d+)\}", source)):
        return [source]
    numbers = range(int(count[1]), int(count[2]) + 1)
    if not 0 < len(numbers) <= MOST_FILES:
        raise ConfigError(key, f"{count[0]} must count from 1 to {MOST_FILES:,} files")
    return [source.replace(count[0], str(number).zfill(len(count[1]))) for number in numbers]


def _locate(source: str, mirror: str | None) -> str:
    if mirror and is_url(source):
        name = urlsplit(source).path.rpartition("/")[2]
        source = f"{mirror.rstrip('/')}/{name if is_url(mirror) else unquote(name)}"
    if source.startswith("file://"):
        return unquote(urlsplit(source).path)
    return source if is_url(source) else str(Path(source).expanduser())


@dataclass(frozen=True)
class Entry:
    name: str
    data: str  # real, stand-in or synthetic
    settings: Settings
    sources: list[str]

    @property
    def download(self) -> str | None:
        """Data sets with the same addresses share one download."""
        remote = self.sources and is_url(self.sources[0])
        return hashlib.sha256(" ".join(self.sources).encode()).hexdigest()[:12] if remote else None

    @property
    def reading(self) -> Settings:
        return {key: value for key, value in self.settings.items() if key not in LATER_KEYS}

    @property
    def listing(self) -> str:
        """Changes when a file in a source folder does, which the folder's own date does not show."""
        files = sorted(
            file
            for source in self.sources
            if not is_url(source) and Path(source).is_dir()
            for file in Path(source).rglob("*")
        )
        return hashlib.sha256(repr([(str(file), file.lstat().st_mtime_ns) for file in files]).encode()).hexdigest()[:12]

    @property
    def variants(self) -> list[str]:
        return ["raw", "smoothed"] if "smoothing" in self.settings else ["raw"]


def _entry(name: str, config: Settings) -> Entry:
    settings, key = config["datasets"][name], ["datasets", name, "source"]
    if "simulate" in settings:
        return Entry(name, "synthetic", settings, [])
    listed = settings["source"] if isinstance(settings["source"], list) else [settings["source"]]
    sources = [_locate(each, config.get("mirror")) for source in listed for each in _expand(source, key)]
    if len(set(map(is_url, sources))) > 1:
        raise ConfigError(key, "list either paths or URLs, not both")
    for source in sources:
        if not is_url(source) and not Path(source).exists():
            raise ConfigError(key, f"there is no file {source} (paths start from {Path.cwd()})")
    if config["offline"] and is_url(sources[0]) and "stand_in" in settings:
        return Entry(f"{name}-stand-in", "stand-in", settings | {"simulate": settings["stand_in"]}, [])
    return Entry(name, "real", settings, sources)


def select(config: Settings) -> dict[str, Entry]:
    """The entries to measure, by their name in the config."""
    catalogue = config["datasets"]
    unasked = [name for name, settings in catalogue.items() if not settings["on_demand"]]
    wanted = {name: ["run"] for name in config.get("run", unasked)}
    if "spread" in config["papers"]:
        wanted |= {config["spread_paper"][role]: ["spread_paper", role] for role in ("survey", "images")}
    if "transport" in config["papers"]:
        wanted |= {name: ["transport_paper", "datasets"] for name in config["transport_paper"]["datasets"]}
    for name, key in wanted.items():
        if name not in catalogue:
            raise ConfigError(key, f"{name!r} is not under `datasets`; {suggestion(name, catalogue)}")
    if not wanted and not config["papers"]:
        raise ConfigError(["datasets"], "there is nothing to measure; add a data set")
    return {name: _entry(name, config) for name in wanted}
