"""The server takes up the release's queue, and reads a repository's released settings."""

import hashlib
import hmac
import json
import os
import re
import shutil
import subprocess
import sys
import time

import httpx
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.github.stand_in import StandIn
from tests.release.recorded import FILES

MISSING = "ImportError: libComputeCpp.so: cannot open shared object file: No such file or directory"


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def set_the_scene(github):
    """The queue holds issues 1 to 3, and a failed run of pull request 4."""
    github.files["logsense.toml"] = (FILES / "settings/bot.toml").read_text()
    github.files["tools/signatures/text/bad-glyph.toml"] = (
        FILES / "signatures/text/bad-glyph.toml"
    ).read_text()
    github.add_issue(MISSING)
    github.add_issue("ModuleNotFoundError: No module named 'distutils'")
    github.add_issue(MISSING, labels=["quiet"])
    github.add_pull("abc")
    github.add_job(5, "test", "ERROR: typesetter has no glyph\n")


def deliver(http, identity):
    payload = {"action": "opened", "issue": {"number": 1}, "installation": {"id": 1}}
    body = json.dumps(payload | {"repository": {"full_name": StandIn.repository}}).encode()
    signature = "sha256=" + hmac.new(b"secret", body, hashlib.sha256).hexdigest()
    headers = {"X-GitHub-Event": "issues", "X-GitHub-Delivery": identity, "X-Hub-Signature-256": signature}
    return http.post("/webhook", content=body, headers=headers)


def test_the_queue_the_routes_and_the_settings(tmp_path):
    key, log = rsa.generate_private_key(65537, 2048), tmp_path / "log"
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "key.pem").write_bytes(key.private_bytes(*form))
    shutil.copy(FILES / "queue.sqlite", tmp_path / "logsense-queue.sqlite")
    command = [sys.executable, "-m", "logsense", "bot", "serve", "--app-id=1", "--key=key.pem", "--port=0"]
    with StandIn() as github, log.open("w") as errors:
        github.app_key = key.public_key()
        set_the_scene(github)
        variables = os.environ | github.environment | {"LOGSENSE_WEBHOOK_SECRET": "secret"}
        server = subprocess.Popen(command, cwd=tmp_path, env=variables, stderr=errors)
        try:
            port = re.search(r"port (\d+)", wait_for(log.read_text))[1]
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30) as http:
                wait_for(lambda: not http.get("/health").json()["waiting"])
                health = http.get("/health").json()
                # The queue's one failed delivery is dropped once it is a week old.
                assert (health["ok"], health["done"]) == (True, 4) and health["failed"] <= 1, log.read_text()
                repeat = deliver(http, "tried-once")
                assert (repeat.status_code, repeat.text) == (202, "already queued\n")
                assert http.post("/webhook", content=b"{}").status_code == 401
        finally:
            server.kill()
            server.wait()
        assert [len(github.said_by_bots(number)) for number in (1, 2, 3, 4)] == [1, 0, 0, 1], log.read_text()
        assert list(github.labels(1)) == ["cause: sycl.computecpp-runtime-not-found"]
        assert "text.bad-glyph" in github.said_by_bots(4)[0]
