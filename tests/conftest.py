import io
import json
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, Phase, settings

from support import ROOT
from trashgolf.rules.house import registry
from trashgolf_cli import output
from trashgolf_cli.app import run

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole game takes minutes
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

PASSED = os.environ.get("TRASHGOLF_PASSED")
collect_ignore = [] if sys.platform == "win32" else ["cli/test_windows.py"]


def pytest_configure():
    """Under `nohup` or `&` these are ignored, and the commands under test would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_modifyitems(config, items):
    """.ci/run has two passes, and the second leaves out what the first has passed."""
    if PASSED and os.path.exists(PASSED):
        passed = set(Path(PASSED).read_text().splitlines())
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in passed])
        items[:] = [item for item in items if item.nodeid not in passed]


def pytest_terminal_summary(terminalreporter):
    if PASSED:
        reports = terminalreporter.stats.get("passed", [])
        Path(PASSED).write_text("".join(f"{report.nodeid}\n" for report in reports))


def _refusing_skips(report):
    if report.skipped and os.environ.get("TRASHGOLF_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"no test may be skipped: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _refusing_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _refusing_skips((yield))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, with a home and a plain 80-column terminal of its own."""
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setattr(sys, "path", sys.path[:])  # bots add their folders
    for name in ("NO_COLOR", "FORCE_COLOR", "TRASHGOLF_PACE", "LINES", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("TRASHGOLF_DATA", str(tmp_path / "data" / "trashgolf"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"])
    return work


@pytest.fixture
def examples(folder):
    """The working folder, with the project's example replays and bots in their usual places."""
    shutil.copytree(ROOT / "replays", folder / "replays")
    shutil.copytree(ROOT / "docs" / "examples", folder / "docs" / "examples")
    return folder


@pytest.fixture
def needs():
    def program(name):
        return shutil.which(name) or pytest.skip(f"{name} is not installed")

    return program


class Result(NamedTuple):
    line: str
    status: int
    out: str
    err: str

    @property
    def json(self):
        (value,) = self.json_lines
        return value

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def __str__(self):
        errors = "".join(f"stderr: {line}\n" for line in self.err.splitlines())
        return f"$ trashgolf {self.line}\n{self.out}{errors}exit {self.status}"


@pytest.fixture
def cli(folder, capsysbinary, monkeypatch):
    """Run a command line in this process."""
    monkeypatch.setattr(output.locale, "getencoding", lambda: "UTF-8")
    monkeypatch.setenv("COLUMNS", "80")
    shipped = {name: cls for name, cls in registry.known_classes().items() if "." not in name}
    monkeypatch.setattr(registry, "_classes", shipped)  # as a new process has no other test's rules

    def call(line, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = run(shlex.split(line))
        out, err = capsysbinary.readouterr()
        return Result(line, status, out.decode(), err.decode())

    return call
