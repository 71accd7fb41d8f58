import compileall
import gc
import os
import shlex

import pytest
from hypothesis import HealthCheck, settings
from support.examples import USUAL
from support.running import run_cold, run_warm

settings.register_profile(
    "full", derandomize=True, deadline=None, max_examples=USUAL, suppress_health_check=HealthCheck
)
settings.register_profile("quick", settings.get_profile("full"), max_examples=USUAL // 3)
settings.register_profile("thorough", settings.get_profile("full"), derandomize=False, max_examples=3000)
settings.load_profile("full")


def pytest_configure(config):
    """One cache of machine code for all processes and runs, away from the user's own."""
    os.environ["HATLAB_CACHE"] = str(config.rootpath / ".pytest_cache" / "compiled")
    # Under PYTHONDONTWRITEBYTECODE, each of the many processes would compile hatlab afresh.
    compileall.compile_dir(config.rootpath / "src", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and tests last for the whole run, so the garbage collector need not keep visiting them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that needs a browser is slow, unless it is marked as a smoke test."""
    for item in items:
        if "chromium" in item.fixturenames and not item.get_closest_marker("smoke"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def own_watches(monkeypatch):
    """Each test starts with no function watched, as each job does."""
    monkeypatch.setattr("hatlab.runtime.state.watch._watches", {})


@pytest.fixture
def cli(tmp_path):
    """Runs the command in a scratch folder: `cli("check ebert mine.py --json", files={"mine.py": ...})`.

    With `cold=True` it gets a process of its own, which a test of streams or of workers needs.
    """

    def run(arguments, files=None, status=0, cold=False):
        for name, content in (files or {}).items():
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        done = (run_cold if cold else run_warm)(shlex.split(arguments), tmp_path)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
