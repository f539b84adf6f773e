"""The passwords and tokens of URLs reach the server and nothing else."""

import base64

import pytest
from catalogue import Download
from helpers import files_holding, points_csv, spread_config
from withholding import withheld

import dimscope as ds

SECRET = "sesame-opens"


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


def private(url, secret=SECRET):
    return url.replace("//", f"//me:{secret}@") + f"?token={secret}"


def written(workflow):
    """The user's own config is the one file that may hold the secret."""
    return [file for file in files_holding(workflow.folder, SECRET) if file.name != "test.yaml"]


def test_a_secret_in_a_source_is_written_nowhere(workflow, server):
    server.files["a.csv"] = points_csv(0)
    config = spread_config(a=private(f"{server.url}/a.csv"))
    output = workflow.run(config, "--skip-script-cleanup", "--verbose")
    output += workflow.run(config, "--report", "results/snakemake.html")
    output += workflow.run(config, "--detailed-summary")
    output += workflow.run(spread_config(b=private(f"{server.url}/gone.csv")), succeeds=False)
    assert server.seen[0] == (f"/a.csv?token={SECRET}", basic(f"me:{SECRET}"))
    assert list(workflow.folder.glob(".snakemake/scripts/*"))
    assert SECRET not in output
    assert written(workflow) == []


def test_a_secret_in_a_mirror_on_the_command_line_is_written_nowhere(workflow, server):
    server.files["a.csv"] = points_csv(0)
    arguments = ["downloads", "--skip-script-cleanup", "--config", f"mirror={private(server.url)}"]
    assert SECRET not in workflow.run(spread_config(a="http://127.0.0.1:9/a.csv"), *arguments)
    assert server.seen == [(f"/a.csv?token={SECRET}", basic(f"me:{SECRET}"))]
    assert written(workflow) == []


@pytest.mark.parametrize(
    "source",
    [
        {"url": private("http://127.0.0.1:9/a.csv")},
        private("ftp://127.0.0.1:9/a.csv"),
        private("http://127.0.0.1:9/a.csv", f"{SECRET}/{SECRET}"),
    ],
)
def test_a_mistake_in_the_config_shows_no_secret(workflow, source):
    output = workflow.run(spread_config(a=source), succeeds=False)
    assert "datasets.a.source" in output
    assert SECRET not in output


def test_the_workflow_needs_a_variable_only_to_fetch(workflow, server):
    server.files["a.csv"] = points_csv(0)
    config, target = spread_config(a=private(f"{server.url}/a.csv", "${DATA_TOKEN}")), "results/data/a/prepared"
    workflow.run(config, "--dry-run")
    assert "variable DATA_TOKEN, which is not set" in workflow.run(config, target, succeeds=False)
    workflow.environment["DATA_TOKEN"] = SECRET
    workflow.run(config, target, "--skip-script-cleanup")
    del workflow.environment["DATA_TOKEN"]
    assert "Nothing to be done" in workflow.run(config, target)
    assert server.seen == [(f"/a.csv?token={SECRET}", basic(f"me:{SECRET}"))]
    assert files_holding(workflow.folder, SECRET) == []


def test_load_takes_variables_and_escapes_a_password(server, monkeypatch):
    server.files["a.csv"] = points_csv(0)
    url = server.url.replace("//", "//me:${DATA_PASSWORD}@") + "/a.csv?${DATA_QUERY}"
    monkeypatch.setenv("DATA_PASSWORD", "a/b@c#d%41")
    with pytest.raises(ds.InputError, match="DATA_QUERY"):
        ds.load(url)
    monkeypatch.setenv("DATA_QUERY", "v=1&sig=a%2Bb")
    assert ds.load(url).provenance.urls == [f"{server.url}/a.csv"]
    assert server.seen == [("/a.csv?v=1&sig=a%2Bb", basic("me:a/b@c#d%41"))]


def test_queries_and_users_tell_downloads_apart_and_passwords_do_not():
    def key(login, query):
        url = f"http://{login}127.0.0.1/a{{1..2}}.csv{query}"
        assert Download([withheld(url)], None).key == Download([url], None).key
        return Download([url], None).key

    assert len({key(login, query) for login in ("", "a:x@", "b:x@") for query in ("", "?id=1", "?id=2")}) == 9
    assert key("a:x@", "") == key("a:y@", "")
