"""The words that all renderers share: a step's label, and an explanation's one-line reason."""

import re

from zoglog.explanation.step import Step, record_of
from zoglog.sentences import listed

__all__ = ["goal_text", "label", "main_premises", "nearest_miss", "one_line", "reason", "remedies"]

_MAIN_PREMISES = 5
_ATOM = r"'(?:[^'\\]|\\.)*'"
_MISSING = re.compile(rf"@\((?:none|missing\({_ATOM}\))\)")
_QUOTED_OR_MISSING = re.compile(rf"""{_ATOM}|"(?:[^"\\]|\\.)*"|{_MISSING.pattern}""")
_COMPARISON = re.compile(r"-?\d\S* [<>=]")
_CONTROLS = {
    code: repr(chr(code))[1:-1]
    for code in (*range(32), *range(127, 160), 0x2028, 0x2029, 0xFFFE, 0xFFFF)
}


def one_line(text: str) -> str:
    """Spell out line breaks and control codes, so that text cannot forge a line or a colour."""
    return text if text.isprintable() else text.translate(_CONTROLS)


def goal_text(goal: str) -> str:
    """Return Prolog text for display, with each missing cell as ``missing``."""
    if "@(" in goal:
        goal = _QUOTED_OR_MISSING.sub(lambda m: "missing" if m[0][0] == "@" else m[0], goal)
    return one_line(goal)


def label(step: Step) -> str:
    """Return a step's sentence, or else its goal."""
    return one_line(_MISSING.sub("missing", step.text)) if step.text else goal_text(step.goal)


def remedies(root: Step) -> list[str]:
    """Return each change that would make a failed goal hold."""
    if root.kind != "failed":
        return []
    if isinstance(texts := root.data.get("remedies"), list | tuple):
        return [one_line(str(text)) for text in texts]
    facts = root.data.get("missing")
    listing = map(goal_text, map(str, facts)) if isinstance(facts, list | tuple) else ()
    return [together] if (together := ", ".join(listing)) else []


def nearest_miss(root: Step) -> list[Step]:
    """Return the failed steps from the root down to the condition that is to blame."""
    path = [root]
    while not path[-1].data.get("worded"):
        below = next((child for child in path[-1].children if child.kind == "failed"), None)
        if below is None:
            break
        path.append(below)
    return path


def reason(root: Step) -> str:
    """Return the line that `Explanation.reason` describes."""
    if letter := record_of(root).letter:
        return one_line(_MISSING.sub("missing", letter[0]))
    if root.data.get("brief") and root.kind == "failed":
        return label(root) + _cited(root.source)
    if root.kind == "failed":
        return _failure(nearest_miss(root))
    if not root.children or (root.kind == "model" and root.text):
        return label(root) + _cited(root.source)
    premises = list(dict.fromkeys(label(child).removesuffix(".") for child in main_premises(root)))
    link = "because, among other things," if len(premises) > _MAIN_PREMISES else "because"
    grounds = listed(premises[:_MAIN_PREMISES])
    return f"{label(root).removesuffix('.')} {link} {grounds}{_cited(root.source)}"


def main_premises(root: Step) -> list[Step]:
    """Return the premises, less the bare built-ins where there are too many to name."""
    held = [child for child in root.children if child.kind != "failed"] or list(root.children)
    telling = [child for child in held if child.text or child.kind != "test"]
    return telling if telling and len(held) > _MAIN_PREMISES else held


def _failure(path: list[Step]) -> str:
    root, culprit = path[0], path[-1]
    source = next((step.source for step in reversed(path) if step.source), None)
    if culprit.data.get("worded"):
        cause = label(culprit).removesuffix(".")
    elif culprit.goal.startswith(("\\+", "not(")) and culprit.children:
        obstacle = culprit.children[0]
        cause = label(obstacle).removesuffix(".") + ("" if obstacle.text else " holds")
        source = ", ".join(dict.fromkeys(filter(None, (source, obstacle.source))))
    else:
        cause = _denial(culprit, "does not hold")
    if culprit is root:
        return cause + _cited(source)
    # A bare comparison says little without the condition that it belongs to.
    owner = next((s for s in reversed(path[1:-1]) if s.source), None)
    if owner is not None and owner.goal.partition("(")[0] != root.goal.partition("(")[0]:
        cause = f"{_denial(owner, 'fails')}: {cause}"
    return f"{_denial(root, 'fails')} because {cause}{_cited(source)}"


def _denial(step: Step, verb: str) -> str:
    text = label(step).removesuffix(".")
    if step.data.get("denied"):
        return text
    return f'"{text}" {verb}' if step.text and not _COMPARISON.match(text) else f"{text} {verb}"


def _cited(source: str | None) -> str:
    return f" [{one_line(source)}]" if source else ""
