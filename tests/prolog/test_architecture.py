"""The checks of the Prolog architecture can fail."""

import subprocess
from pathlib import Path

CHECK = Path(__file__).parents[2] / ".ci" / "check.pl"

FAULTY = {
    "program/low": ":- use_module('../host/high', []).",
    "host/high": "secret.",
    "forward/one": ":- autoload(two, []). p :- zoglog_host_high:secret.",
    "forward/two": ":- use_module(one, []). p :- nb_setval(unlisted, 1), '$set_source_module'(a).",
    "loose": "",
}


def test_each_fault_is_named(tmp_path):
    for name, text in FAULTY.items():
        path = tmp_path / "zoglog" / f"{name}.pl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f":- module(zoglog_{name.replace('/', '_')}, []).\n{text}\n")
    (tmp_path / "zoglog" / "host" / "named.pl").write_text(":- module(other, [q/0]).\nq.\n")
    done = subprocess.run(
        ["swipl", "-q", "--on-warning=status", "-g", "main", "-t", "halt", CHECK, "--", tmp_path],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    for fault in [
        "zoglog_program_low uses zoglog_host_high, which is not below it",
        "zoglog_forward_one is in a circle",
        "reaches zoglog_host_high:secret, which is private",
        "sets unlisted",
        "calls '$set_source_module'/1",
        "zoglog_loose is in no layer",
        "other should be called zoglog_host_named",
        "exports q/0 with no PlDoc mode",
    ]:
        assert fault in done.stderr
