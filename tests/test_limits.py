"""Past each limit that the manual states, zoglog refuses before it runs out of memory or time."""

import json
import re
import subprocess
import sys

import pytest

from tests import over_limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA caps only Linux")


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    """Try a case in a process with capped memory, which is replaced only if it dies."""
    folder, running = tmp_path_factory.mktemp("limits"), []

    def run(name):
        if not running:
            command, pipe = [sys.executable, over_limits.__file__], subprocess.PIPE
            running.append(
                subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder)
            )
        print(name, file=running[0].stdin, flush=True)
        if reply := running[0].stdout.readline():
            return json.loads(reply)
        with running.pop() as dead:
            return False, f"The process died, with status {dead.wait()}.", None

    yield run
    for process in running:
        process.communicate()


@pytest.mark.parametrize("name", over_limits.CASES)
def test_an_input_past_a_limit_is_refused_with_its_cause(name, attempt):
    refused, message, seconds = attempt(name)
    print(f"{seconds} s: {message}")
    assert refused, message
    assert re.search(over_limits.CASES[name][1], message)
