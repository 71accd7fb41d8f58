import errno
import runpy

import numba
import pytest

from hatlab.runtime import jit, versions

SOURCE = """
from hatlab.runtime.jit import compiled

@compiled()
def double(x):
    return 2 * x
"""


@pytest.fixture
def is_loaded(tmp_path, monkeypatch):
    """Defines and calls a function, as a new process would. Says whether it came from the cache."""
    (tmp_path / "loop.py").write_text(SOURCE)
    monkeypatch.setenv("HATLAB_CACHE", str(tmp_path / "ours"))
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")

    def call():
        double = runpy.run_path(str(tmp_path / "loop.py"), run_name=__name__)["double"]
        assert double(21) == 42
        return bool(double.stats.cache_hits)

    return call


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("length", [0, 40, -1])
def test_a_file_cut_short_is_made_again(is_loaded, tmp_path, suffix, length):
    assert not is_loaded()
    (path,) = (tmp_path / "ours").rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[:length])
    assert [is_loaded(), is_loaded()] == [False, True]


def test_a_change_to_another_of_our_files_is_compiled_afresh(is_loaded, tmp_path, monkeypatch):
    (package := tmp_path / "package").mkdir()
    monkeypatch.setattr(versions, "__file__", str(package / "runtime" / "versions.py"))
    monkeypatch.setattr(jit, "source_digest", versions.source_digest.__wrapped__)
    for release in ("STEP = 1", "STEP = 2"):
        (package / "callee.py").write_text(release)
        assert [is_loaded(), is_loaded()] == [False, True]


def test_no_folder_can_be_written(is_loaded, tmp_path, monkeypatch):
    monkeypatch.setenv("HATLAB_CACHE", str(tmp_path / "loop.py" / "not a folder"))
    assert [is_loaded(), is_loaded()] == [False, False]


def test_a_user_with_no_home_gets_no_folder_named_tilde(is_loaded, tmp_path, monkeypatch):
    for variable in ("HATLAB_CACHE", "XDG_CACHE_HOME", "HOME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    monkeypatch.chdir(tmp_path)
    assert [is_loaded(), is_loaded()] == [False, False]
    assert [path.name for path in tmp_path.iterdir()] == ["loop.py"]


def test_the_disk_is_full(is_loaded, monkeypatch):
    def replace(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.replace", replace)
    assert [is_loaded(), is_loaded()] == [False, False]


def test_numbas_own_setting_is_obeyed_and_left_alone(is_loaded, tmp_path, monkeypatch):
    is_loaded()
    assert numba.config.CACHE_DIR == ""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "theirs"))
    assert [is_loaded(), is_loaded()] == [False, True]
    assert list((tmp_path / "theirs").rglob("*.nbc"))
