"""The manual's web service, on loopback, while its policy is reloaded."""

import json
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import uvicorn

PAGE = Path(__file__).parents[1] / "docs" / "serving.md"


def test_a_banned_user_never_gets_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    service, done = {}, threading.Event()
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(), re.S)[1], service)
    server = uvicorn.Server(uvicorn.Config(service["app"], log_level="warning"))
    listener = socket.create_server(("127.0.0.1", 0))

    def call(method, path):
        connection = HTTPConnection(*listener.getsockname(), timeout=30)
        connection.request(method, path)
        reply = connection.getresponse()
        found = reply.status, json.load(reply)
        connection.close()
        return found

    def watch(user):
        seen = set()
        while not (seen and done.is_set()):
            seen.add(call("GET", f"/can/{user}")[1]["allowed"])
        return seen

    with ThreadPoolExecutor() as pool:
        pool.submit(server.run, [listener])
        try:
            watchers = [pool.submit(watch, user) for user in ("ann", "eve")]
            first = service["policy"].read_text()
            for n in range(10):
                service["policy"].write_text(first + f"staff(u{n}).")
                assert call("POST", "/reload")[0] == 200
                service["policy"].write_text("can(eve). oops(.")
                assert call("POST", "/reload")[0] == 422
                assert call("GET", f"/can/u{n}")[1]["allowed"]
            done.set()
            assert [each.result() for each in watchers] == [{True}, {False}]
        finally:
            done.set()
            server.should_exit = True
