import pytest


@pytest.fixture(autouse=True)
def doctest_folder(request, monkeypatch):
    """The examples in docstrings write files, so each runs in an empty folder of its own."""
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
