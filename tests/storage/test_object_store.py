"""Tables at an `s3://` URL, against moto's S3 server on the loopback address."""

import logging
import uuid

import pytest
from distributed import Client

import coupsur
from coupsur.solvers.storage.folders import folder_at
from tests.faults import contents, loopback


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The server, and an environment that leads this process and its children nowhere else."""
    from moto.server import ThreadedMotoServer
    from s3fs import S3FileSystem

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    (server := ThreadedMotoServer("127.0.0.1", 0, verbose=False)).start()
    nowhere = str(tmp_path_factory.mktemp("aws") / "none")
    settings = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": nowhere,
        "AWS_SHARED_CREDENTIALS_FILE": nowhere,
        "no_proxy": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in ("AWS_PROFILE", "AWS_ENDPOINT_URL_S3"):
            patch.delenv(name, raising=False)
        for name, value in settings.items():
            patch.setenv(name, value)
        yield S3FileSystem()
    S3FileSystem.clear_instance_cache()
    server.stop()


@pytest.fixture
def bucket(store):
    store.mkdir(name := uuid.uuid4().hex)
    return name


def test_workers_store_the_table_of_a_local_run(store, bucket, tables):
    games = [
        coupsur.game("au-coin", board=".B../W..W/WWW."),
        coupsur.game("bagh-chal", size="3x3", goats=2, captures=1),
    ]
    url = f"s3://{bucket}/tables"
    with loopback(n_workers=2) as workers, Client(workers, set_as_default=False) as client:
        for game in games:
            assert coupsur.stats(game, tables=url, scheduler=client).equals(coupsur.stats(game))
    store.invalidate_cache()
    assert {path.removeprefix(f"{bucket}/tables/") for path in store.find(bucket)} == set(contents(tables))
    assert all(
        (folder_at(url) / name).read_bytes() == (tables / name).read_bytes() for name in contents(tables)
    )
    assert coupsur.verify(games[0], tables=url)["ok"]


@pytest.mark.parametrize("command", [("solve", "nimbi"), ("tables",)])
def test_a_mistyped_bucket_is_refused_and_not_created(store, bucket, run, command):
    error = run(*command, "--tables", f"s3://{bucket}x/tables", status=2).stderr
    assert f"there is no bucket '{bucket}x'" in error
    store.invalidate_cache()
    assert not store.exists(f"{bucket}x")


def test_a_url_with_no_bucket_is_refused(store, run):
    assert "no bucket" in run("solve", "nimbi", "--tables", "s3://", status=2).stderr
