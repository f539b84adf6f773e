"""Write sections as one HTML file that needs no network and runs no script."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from dimscope.report.blocks import Section, anchor
from dimscope.version import __version__

TEMPLATE = Path(__file__).with_name("page.html.jinja")
STYLE = Path(__file__).with_name("page.css")


def write_page(path: Path, title: str, sections: Sequence[Section], failures: Sequence[str] = ()) -> None:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["anchor"] = anchor
    environment.filters["kind"] = lambda block: type(block).__name__
    template = environment.from_string(TEMPLATE.read_text(encoding="utf-8"))
    style = STYLE.read_text(encoding="utf-8")
    page = template.render(title=title, sections=sections, failures=failures, style=style, version=__version__)
    path.write_text(page, encoding="utf-8")
