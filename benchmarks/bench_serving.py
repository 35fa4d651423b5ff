"""Access checks on a million tuples, beside Cedar and Casbin, and what a long life costs.

Neither peer stores relations. Each gets the group and folder hierarchies in its own form, and the
grants as the attributes that its manual advises, so that its policy has only two rules.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import casbin
import cedarpy

from benchmarks.harness import Row, best, data, in_turn
from zoglog import KnowledgeBase

Check = Callable[[str, str], bool]
Tuples = dict[str, dict[str, list[str]]]

CEDAR = """
permit(principal, action, resource) when { principal in resource.allowed };
forbid(principal, action, resource) when { principal in resource.denied };
"""
CASBIN = """
[request_definition]
r = sub, obj
[policy_definition]
p = unused
[role_definition]
g = _, _
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = g(r.sub, r.obj + "@allowed") && !g(r.sub, r.obj + "@denied")
"""


def read_tuples(path: Path) -> Tuples:
    """Return the subjects of each object, by relation. Every role may view."""
    found: Tuples = defaultdict(lambda: defaultdict(list))
    with path.open(newline="") as file:
        for target, relation, subject in list(csv.reader(file))[1:]:
            kind = relation if relation in ("member", "parent", "denied") else "allowed"
            found[kind][target].append(subject)
    return found


def above(start: str, edges: dict[str, list[str]]) -> list[str]:
    seen = [start]
    for node in seen:
        seen += [each for each in edges.get(node, ()) if each not in seen]
    return seen


def cedar(tuples: Tuples) -> Check:
    """Cedar has no recursion over attributes and no cycles, so a request brings its slice."""
    groups = defaultdict(list)
    for group, members in tuples["member"].items():
        for member in members:
            groups[member].append(group)
    policies = cedarpy.PolicySet.from_str(CEDAR)

    def uid(name: str) -> dict[str, str]:
        return {"type": "E", "id": name}

    def check(user: str, document: str) -> bool:
        folders = above(document, tuples["parent"])
        grants = {
            kind: [{"__entity": uid(who)} for each in folders for who in tuples[kind].get(each, ())]
            for kind in ("allowed", "denied")
        }
        entities = [
            {"uid": uid(user), "attrs": {}, "parents": list(map(uid, above(user, groups)[1:]))},
            {"uid": uid(document), "attrs": grants, "parents": []},
        ]
        request: dict[str, Any] = {
            "principal": f'E::"{user}"',
            "action": 'Action::"view"',
            "resource": f'E::"{document}"',
        }
        return bool(cedarpy.is_authorized(request, policies, json.dumps(entities)).allowed)

    return check


def pycasbin(tuples: Tuples) -> Check:
    """Casbin's role graph holds it all: a grant on a folder is a role, which its contents have."""
    model = casbin.Model()
    model.load_model_from_text(CASBIN)
    enforcer = casbin.Enforcer(model)
    roles = enforcer.get_role_manager()
    roles.max_hierarchy_level = 50
    for group, members in tuples["member"].items():
        for member in members:
            roles.add_link(member, group)
    for kind in ("allowed", "denied"):
        for target, subjects in tuples[kind].items():
            for subject in subjects:
                roles.add_link(subject, f"{target}@{kind}")
        for target, folders in tuples["parent"].items():
            for folder in folders:
                roles.add_link(f"{folder}@{kind}", f"{target}@{kind}")
    return lambda user, document: bool(enforcer.enforce(user, document))


def megabytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() >> 20


def run(quick: bool) -> Iterator[Row]:
    scale, reads = (0.02, 5_000) if quick else (1.0, 1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        generate = [sys.executable, str(data() / "rulebases/generate.py"), folder, str(scale)]
        subprocess.run(generate, check=True, capture_output=True)
        kb = KnowledgeBase(Path(folder, "access/access.pl"))
        tuples = read_tuples(Path(folder, "access/tuples.csv"))
    rng = random.Random(0)

    def pair() -> tuple[str, str]:
        users, documents = int(100_000 * scale), int(450_000 * scale)
        return f"user:{rng.randrange(users)}", f"doc:{rng.randrange(documents)}"

    def ours(user: str, document: str) -> bool:
        return kb.holds("can(U, view, O)", U=user, O=document)

    def write() -> None:
        kb.add_facts("tuple", [("doc:0", "viewer", pair()[0])])

    def write_and_check() -> float:
        def once() -> None:
            write()
            ours(*pair())

        return median(best(once, 1) for _ in range(51))

    pairs = [pair() for _ in range(100)]
    expected = [ours(*each) for each in pairs]
    whys = [best(lambda: kb.why("can(U, view, O)", U=u, O=o), 1) for u, o in pairs]  # noqa: B023
    yield Row("the first why", whys[0], "a later one", median(whys), 0.1)
    for name, make in (("cedarpy", cedar), ("pycasbin", pycasbin)):
        theirs = make(tuples)
        start = time.perf_counter()
        assert [theirs(*each) for each in pairs[:20]] == expected[:20], name
        some = pairs if time.perf_counter() - start < 0.1 else pairs[:5]
        for work, draw in (("asked before", some.copy), ("new", lambda: [pair() for _ in some])):  # noqa: B023
            times = in_turn(
                *(lambda c=c, d=draw: [c(*each) for each in d()] for c in (ours, theirs)),  # type: ignore[misc]
                rounds=5,
            )
            yield Row(f"a check, {work}", times[0] / len(some), name, times[1] / len(some), 2)
        del theirs

    def suppose() -> None:
        with kb.suppose():
            write()
            ours(*pair())

    yield Row("a supposed write and a check", best(suppose))
    write()
    fresh, sizes = write_and_check(), []
    for n in range(reads):
        ours(*pair())
        if (n + 1) % (reads // 4) == 0:
            sizes.append(megabytes())
    note = f"MB at each quarter: {sizes}"
    yield Row(
        f"a write and a check, {reads:,} reads on", write_and_check(), "fresh", fresh, 0.5, note
    )
