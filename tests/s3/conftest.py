"""An S3 server on 127.0.0.1, which notes each request and can be made to fail or to wait."""

import itertools
import logging
import os
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

import boto3
import pytest
from moto.server import create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("BROADHEAD_CLI", ROOT / "build/dev/broadhead")).resolve()
PATIENCE = 120  # Seconds after which a run counts as hung.
KEY, SECRET, REGION = "DUMMYACCESSKEY", "dummy/secret+key", "us-east-1"


@dataclass
class Request:
    method: str
    path: str
    query: str
    range: str | None


class Store:
    def __init__(self):
        self._app = create_backend_app("s3")
        self._one_at_a_time = threading.Lock()
        self._buckets = (f"bucket-{number}" for number in itertools.count())
        self.server = make_server("127.0.0.1", 0, self._serve, threaded=True)
        self.endpoint = f"127.0.0.1:{self.server.server_port}"

    def renew(self):
        self.requests = []
        self.refuses = lambda request: False
        self.client = boto3.client("s3", endpoint_url=f"http://{self.endpoint}")
        self.bucket = next(self._buckets)
        self.client.create_bucket(Bucket=self.bucket)

    def _serve(self, environ, start_response):
        parts = (environ.get(name) for name in ("REQUEST_METHOD", "PATH_INFO", "QUERY_STRING"))
        request = Request(*parts, environ.get("HTTP_RANGE"))
        self.requests.append(request)
        if self.refuses(request):
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
            refusal = f"<Error><Code>AccessDenied</Code><Message>Not for {KEY}</Message></Error>"
            return Response(refusal, status=403)(environ, start_response)
        with self._one_at_a_time:
            return self._app(environ, start_response)

    def uri(self, key):
        query = f"endpoint_override={self.endpoint}&scheme=http&region={REGION}"
        return f"s3://{KEY}:{SECRET}@{self.bucket}/{key}?{query}"

    def name(self, key):
        return f"s3://{self.bucket}/{key}"

    def put(self, key, body):
        self.client.put_object(Bucket=self.bucket, Key=key, Body=body)
        return self.uri(key)

    def get(self, key):
        return self.client.get_object(Bucket=self.bucket, Key=key)["Body"].read()

    def objects(self):
        """Without the markers that stand for folders."""
        found = self.client.list_objects_v2(Bucket=self.bucket).get("Contents", [])
        return [entry["Key"] for entry in found if not entry["Key"].endswith("/")]

    def open_uploads(self):
        return self.client.list_multipart_uploads(Bucket=self.bucket).get("Uploads", [])

    def reads(self):
        return [request for request in self.requests if request.method == "GET" and request.range]


class Command:
    def start(self, *words):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([PROGRAM, *words], **pipes)

    def run(self, *words, status=0):
        """Checks the exit status, and that no secret shows. Gives both streams as text."""
        done = subprocess.run(
            [PROGRAM, *words], input="", capture_output=True, text=True, timeout=PATIENCE
        )
        assert done.returncode == status, done.stderr
        for secret in (KEY, "dummy", "endpoint_override"):
            assert secret not in done.stdout + done.stderr
        return done


@pytest.fixture(scope="session")
def running_store():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    store = Store()
    threading.Thread(target=store.server.serve_forever, daemon=True).start()
    yield store
    store.server.shutdown()


@pytest.fixture
def s3(running_store, monkeypatch):
    """An empty bucket. No setting of the machine can lead a client anywhere else."""
    for name in list(os.environ):
        if name.startswith("AWS_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    settings = {
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": REGION,
        "AWS_ENDPOINT_URL": f"http://{running_store.endpoint}",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    running_store.renew()
    return running_store


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Command()
