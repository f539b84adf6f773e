"""How a result shows itself in a notebook."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

from dimscope.wording import Number

LEFT = 'style="text-align: left"'  # notebooks align every cell to the right


def html_table(title: str, numbers: Sequence[Number], notes: Sequence[str] = ()) -> str:
    lines = [f"<caption {LEFT}>{escape(title)}</caption>"]
    for number in numbers:
        cells = f"<td {LEFT}>{escape(number.value)}</td><td {LEFT}>{escape(number.meaning)}</td>"
        lines.append(f"<tr><th {LEFT}>{escape(number.name)}</th>{cells}</tr>")
    if notes:
        lines.append(f'<tr><td colspan="3" {LEFT}>{escape(" ".join(notes))}</td></tr>')
    return "\n".join(["<table>", *lines, "</table>"])


class ShowsFit:
    """Once fitted, an estimator shows its result in place of scikit-learn's diagram. List it before `BaseEstimator`.

    Jupyter asks for the bundle and other notebooks for `_repr_html_`, and scikit-learn defines both.
    """

    def _fit_as_html(self) -> str:
        raise NotImplementedError

    @property
    def _repr_html_(self) -> Callable[[], str]:
        diagram = super()._repr_html_  # type: ignore[misc]  # absent if scikit-learn is set to display text
        return self._fit_as_html if hasattr(self, "dimension_") else diagram

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        bundle = {"text/plain": repr(self)}
        if hasattr(self, "_repr_html_"):
            bundle["text/html"] = self._repr_html_()
        return bundle
