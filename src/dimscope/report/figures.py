"""The figures of the workflow, with links to their PDFs and tables."""

from pathlib import Path

from dimscope.report.blocks import Figure, link_beside


def stored_figure(name: str, caption: str, results: Path) -> Figure:
    """For a page that lies in the folder of `results`."""
    files = [link_beside("PDF", f"figures/{name}.pdf"), link_beside("Table", f"figures/{name}.tsv")]
    return Figure(name, caption, (results / f"figures/{name}.png").read_bytes(), files)
