import json
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from tests.explanation.trees import MARKUP, approval, chain, marked_up, refusal
from zoglog.explanation import Explanation, save_beside

# Acts as a reader would, and leaves what it saw in the page's body.
VISIT = """<script>
const count = (selector) => [...document.querySelectorAll(selector)]
  .filter((element) => element.checkVisibility()).length;
const steps = () => count("section:first-child .zl-step");
const seen = {title: document.title, opened: steps(), text: document.body.textContent};
document.querySelector("summary").click(); seen.clicked = steps();
document.getElementById("unfold").click(); seen.unfolded = steps();
seen.deepest = [...document.querySelectorAll(".zl-says")].pop().textContent;
seen.goals = count(".zl-goal");
document.getElementById("formal").click(); seen.formal = count(".zl-goal") > 0;
document.getElementById("fold").click(); seen.folded = steps();
dispatchEvent(new Event("beforeprint")); seen.printed = steps();
dispatchEvent(new Event("afterprint")); seen.afterwards = steps();
document.querySelector("a").click(); seen.followed = steps();
seen.fetched = performance.getEntriesByType("resource").length;
seen.background = getComputedStyle(document.documentElement).backgroundColor;
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.mark.parametrize(("scheme", "background"), [(1, "255, 255, 255"), (0, "21, 24, 29")])
def test_the_page_works_in_chromium(scheme, background, tmp_path):
    if not (browser := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    path = tmp_path / "why.html"
    save_beside(path, [("A", approval()), (MARKUP, marked_up()), ("Deep", chain(2000))])
    path.write_text(path.read_text().replace("</body>", VISIT + "</body>"))
    options = [
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={tmp_path / 'profile'}",
        f"--blink-settings=preferredColorScheme={scheme}",
    ]
    command = [browser, *options, "--dump-dom", path.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    seen = json.loads(BeautifulSoup(dom, "html.parser").body.text)
    assert MARKUP in seen.pop("text")
    assert seen == {
        "title": "Ann gets the loan",
        "opened": 9,
        "clicked": 1,
        "unfolded": 9,
        "deepest": "bottom",
        "goals": 0,
        "formal": True,
        "folded": 1,
        "printed": 9,
        "afterwards": 1,
        "followed": 7,
        "fetched": 0,
        "background": f"rgb({background})",
    }


def test_a_refusal_opens_with_what_stood_in_the_way(tmp_path):
    refusal().save(tmp_path / "why.html")
    page = BeautifulSoup((tmp_path / "why.html").read_text(), "html.parser")
    assert page.h1.text == "Not met: Bob gets the loan"
    assert [item.text for item in page.select("header li")] == [
        "Not met: Bob has good credit rules.pl:12",
        "Not met: 720 ≥ 750",
        "guarantor(bob,_), signed(bob)",
    ]
    assert "Way 2 of 2" in page.text


def test_a_notebook_gets_a_tree_with_no_script():
    fragment = BeautifulSoup(marked_up()._repr_html_(), "html.parser")
    assert fragment.select(".zl-says")[1].text == MARKUP
    assert not fragment.select("script, b, [id]")


def test_a_condition_that_held_is_not_blamed(tmp_path):
    held = Explanation("good(cy)", "fact", text="Cy has good credit")
    bankrupt = Explanation("bankrupt(cy)", "fact", text="Cy is bankrupt")
    barred = Explanation("\\+ bankrupt(cy)", "failed", [bankrupt], data={"clause": True})
    Explanation("loan(cy)", "failed", [held, barred]).save(tmp_path / "why.html")
    page = BeautifulSoup((tmp_path / "why.html").read_text(), "html.parser")
    assert [item.text for item in page.select("header li")] == ["Cy is bankrupt"]
    assert "Way 1" not in page.text
