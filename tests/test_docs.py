"""The examples in the README and docs/ are run, each page's in order, in one folder.

In a `console` block, `$ ` starts a command and the rest is its output. In a `pycon` block it is a
doctest. `...` stands for any text. A block whose first line is like `# club.py` is saved as that.
"""

import doctest
import random
import re
import subprocess
import sys
from importlib import import_module

import pytest

import trashgolf as tg
from support import ROOT, SHIPPED
from trashgolf.render import available_house_rules

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS = {"data.md": ("pandas", "duckdb"), "rl.md": ("pettingzoo",), "browser.md": ("uvicorn",)}
END = "--- end of command ---"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def with_examples(page):
    return blocks(page, "console") or blocks(page, "pycon")


@pytest.mark.slow
@pytest.mark.parametrize("page", list(filter(with_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, examples, needs):
    for module in NEEDS.get(page.name, ()):
        pytest.importorskip(module, reason=f"its examples need {module}")
    for text in blocks(page, "(?:python|toml)"):
        if name := re.match(r"# (\w+\.\w+)\n", text):
            (examples / name[1]).write_text(text)
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M)
    script = "".join(f"{command}\necho '{END}'\n" for command, _ in steps)
    for program in ("jq", "node"):
        if f"{program} " in script:
            needs(program)
    shell = subprocess.run(
        [needs("bash"), "-eo", "pipefail", "-c", script], input="", capture_output=True, text=True
    )
    assert shell.returncode == 0, shell.stderr
    for (command, expected), printed in zip(steps, shell.stdout.split(f"{END}\n"), strict=False):
        is_same = doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS)
        assert is_same, f"$ {command}\n{printed}"
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def docstrings():
    for name in tg.__all__:
        value = getattr(tg, name)
        members = vars(value).items() if isinstance(value, type) else ()
        for label, item in [(name, value), *((f"{name}.{key}", item) for key, item in members)]:
            if (callable(item) or isinstance(item, property | classmethod)) and ">>>" in (
                item.__doc__ or ""
            ):
                yield pytest.param(item.__doc__, id=label)


@pytest.mark.parametrize("text", list(docstrings()))
def test_a_docstrings_example(text, folder):
    example = doctest.DocTestParser().get_doctest(text, {"tg": tg, "random": random}, "", None, 0)
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize("module", ["trashgolf", "trashgolf.events", "trashgolf.rl"])
def test_the_reference_has_every_public_name_and_no_other(module):
    if module == "trashgolf.rl":
        pytest.importorskip("pettingzoo", reason="it needs the rl extra")
    page = (ROOT / "docs" / "reference.md").read_text()
    section = page.partition(f"## `{module}`")[2].partition("\n## ")[0]
    assert set(re.findall(r"`(\w+)`", section)) == set(import_module(module).__all__)


def test_the_rules_page_has_every_option():
    from trashgolf.rules.options import ALL_OPTIONS
    from trashgolf.rules.versions import version_for_option

    assert re.findall(
        r"^\| `(\w+)` \| (?:\d|bool|each|any|ranks|-|a list|`must|`count)",
        (ROOT / "docs" / "rules.md").read_text(),
        re.M,
    ) == sorted(ALL_OPTIONS, key=version_for_option)


def test_the_rules_page_has_every_house_rule_with_its_settings():
    text = (ROOT / "docs" / "rules.md").read_text().partition("## House rules")[2]
    rows = dict(re.findall(r"^\| `(\w+)` \|(.*?)\|", text, re.M))
    assert list(rows) == SHIPPED
    for name, _, settings in available_house_rules("golf")[: len(SHIPPED)]:
        assert re.findall(r"`(.*?)`", rows[name]) == [f"{it.key}={it.value}" for it in settings]


@pytest.mark.slow
def test_the_training_example_learns(folder):
    pytest.importorskip("numba", reason="it needs the batch extra")
    script = ROOT / "docs" / "examples" / "train_policy.py"
    told = subprocess.check_output([sys.executable, script, "200"], text=True)
    assert "learner is better: it wins more often than random" in told
