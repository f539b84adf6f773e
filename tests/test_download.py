import hashlib

import numpy as np
import pytest
from helpers import BIG5_ZIP, big5_replica, dice_replica

from dimscope.io import download as module
from dimscope.io.download import download
from dimscope.io.prepare import prepare

SHARD = "snakeeyes_00.dat.gz"


@pytest.fixture(autouse=True)
def impatience(monkeypatch):
    monkeypatch.setattr(module, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setattr(module, "TIMEOUT_SECONDS", 0.3)


def test_the_big_five_archive_is_fetched_and_read(server, tmp_path, rng):
    server.files[BIG5_ZIP], answers = big5_replica(rng, 400, 5, 30)
    checks = {BIG5_ZIP: {"sha256": hashlib.sha256(server.files[BIG5_ZIP]).hexdigest()}}
    file = download(f"{server.url}/{BIG5_ZIP}", tmp_path, checks)
    data = prepare([file], {"columns": r"(EXT|EST|AGR|CSN|OPN)\d+", "missing": [0]})
    np.testing.assert_array_equal(data.values, answers)
    assert data.record["dropped_rows"] == {"with a missing value": 35}
    download(f"{server.url}/{BIG5_ZIP}", tmp_path, checks)
    assert server.requests[BIG5_ZIP] == 1


@pytest.mark.parametrize("fault", ["cut", "silent cut", "page", "busy", "stall"])
def test_a_passing_fault_is_retried(server, tmp_path, rng, fault):
    server.files[SHARD], images = dice_replica(rng, 300)
    server.faults[SHARD] = [fault, fault]
    file = download(f"{server.url}/{SHARD}", tmp_path, {"snakeeyes_0?.dat.gz": {"unpacked_bytes": 300 * 401}})
    np.testing.assert_array_equal(prepare([file], {"where": {"label": 1}}).values, images)


@pytest.mark.parametrize(
    ("fault", "checks", "message"),
    [
        ("cut", {}, "connection was cut"),
        ("silent cut", {}, "cut short"),
        ("page", {}, "web page"),
        ("busy", {}, "503"),
        (None, {"sha256": "0" * 64}, "SHA-256"),
        (None, {"unpacked_bytes": 40_100_000}, "unpacks to"),
    ],
)
def test_a_lasting_fault_leaves_no_file(server, tmp_path, rng, fault, checks, message):
    server.files[SHARD], _ = dice_replica(rng, 300)
    server.faults[SHARD] = [fault] * 9
    with pytest.raises(ValueError, match=f"{server.url}/{SHARD}.*{message}"):
        download(f"{server.url}/{SHARD}", tmp_path, {"*": checks})
    assert not list(tmp_path.iterdir())


def test_a_missing_file_is_not_retried_and_secrets_stay_out_of_the_message(server, tmp_path):
    with pytest.raises(ValueError, match="404") as error:
        download(server.url.replace("//", "//me:secret@") + "/gone.csv?token=secret", tmp_path, {})
    assert "secret" not in str(error.value)
    assert server.requests["gone.csv"] == 1


def test_an_address_cannot_name_a_file_elsewhere():
    assert module.file_name("http://127.0.0.1/a/..%2F..%2Fb.csv") == "b.csv"
    assert module.file_name("http://127.0.0.1/a/%2e%2e") == "_"
