"""Starting, stopping, refusing strangers, and running jobs."""

import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest

import hatlab
from hatlab.commands.opening import FAMILIES
from hatlab.core.family import Family
from hatlab.web.shelf import Files


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_the_command_serves_on_loopback_and_ctrl_c_leaves_nothing(tmp_path):
    (tmp_path / "endless.py").write_text("def guess(me):\n    while True:\n        pass\n")
    command = [sys.executable, "-m", "hatlab", "serve", "endless.py", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job inherits Ctrl-C as ignored; a handler is not inherited.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    server = subprocess.Popen(command, cwd=tmp_path, **pipes)
    signal.signal(signal.SIGINT, usual)
    try:
        address = server.stdout.readline().split()[3]
        process = psutil.Process(server.pid)
        assert {each.laddr.ip for each in process.net_connections()} == {"127.0.0.1"}
        request = {"puzzle": "ebert", "strategy": "endless.py"}
        with httpx.stream(
            "POST", f"{address}api/hats/check", json=request, trust_env=False, timeout=60
        ) as reply:
            lines = reply.iter_lines()
            next(lines)
            workers = process.children(recursive=True)
            server.send_signal(signal.SIGINT)
            assert "stopped" in list(lines)[-1]
        assert server.communicate(timeout=60) == ("", "")
        assert server.returncode == 0
        assert workers
        assert not any(worker.is_running() for worker in workers)
    finally:
        server.kill()


def test_a_port_in_use_is_bad_input():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(hatlab.InputError, match="--port"):
        hatlab.serve(port=taken.getsockname()[1], browser=False)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("gone.py", None, "cannot read"),
        ("notes.txt", "hello", "serve takes"),
    ],
)
def test_a_bad_file_is_refused_at_the_start(tmp_path, name, text, message):
    if text:
        (tmp_path / name).write_text(text)
    with pytest.raises(hatlab.InputError, match=f"{name}.*{message}"):
        hatlab.serve(tmp_path / name, browser=False)


def test_a_file_offers_each_entry_but_no_helper_and_is_not_run(tmp_path):
    (tmp_path / "both.py").write_text(
        "raise SystemExit\n"
        "def moves(me): ...\n"
        "game = Game(moves=moves)\n"
        "def bold(me): ...\n"
        "def shy(me): ...\n"
        "class Base(Prisoner):\n    def visit(self): ...\n"
        "class Mine(Base): ...\n"
    )
    own = {
        (item.name, item.role) for item in Files([tmp_path / "both.py"]).shelf().sources if not item.built_in
    }
    assert own == {
        ("both.py", "hats"),
        ("both.py:bold", "strategy"),
        ("both.py:shy", "strategy"),
        ("both.py:Base", "protocol"),
        ("both.py:Mine", "protocol"),
    }


def test_a_file_of_a_family_with_no_page_says_so(tmp_path, monkeypatch):
    class Riddles(Family):
        kind = entry = "riddle"
        noun = "a riddle"

    monkeypatch.setattr("hatlab.web.shelf.FAMILIES", (*FAMILIES, Riddles()))
    (tmp_path / "own.py").write_text("def riddle(size): ...\ndef guess(me): ...\n")
    assert "no page for a riddle" in Files([tmp_path / "own.py"]).shelf().problems[0]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "127.0.0.1.elsewhere.invalid"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(http, headers):
    assert http.get("", headers=headers).status_code == 403
    assert http.post("api/coast", json={"islands": [[0, 0, 1]]}, headers=headers).status_code == 403


def test_the_page_may_load_only_its_own_files(http):
    assert "default-src 'self'" in http.get("").headers["Content-Security-Policy"]
    assert http.get("docs").status_code == http.get("%2e%2e/server.py").status_code == 404


def test_no_path_is_taken_over_http(ask, folder):
    assert "answer" in ask("hats/check", puzzle="ebert", strategy="mine.py")
    assert "unknown strategy" in ask("hats/check", puzzle="ebert", strategy=str(folder / "mine.py"))["error"]
    assert "unknown puzzle" in ask("hats/describe", puzzle=str(folder / "odd.toml"))["error"]
    assert (
        "unknown protocol"
        in ask("bulb/run", puzzle="bulb", protocol={"name": str(folder / "rash.py")})["error"]
    )
    assert "error" in ask("hats/describe", puzzle={"players": 2, "won": "print"})


def test_a_long_or_garbled_request_is_refused(http):
    assert http.post("api/coast", json={"islands": [[0, 0, 1]] * 10_000}).status_code == 413
    assert http.post("api/coast", content=iter([b"{}"])).status_code == 411
    for body in (b"{", b"[]", b'{"islands": [[NaN, 0, 1]]}'):
        reply = http.post("api/coast", content=body, headers={"Content-Type": "application/json"})
        assert (reply.status_code, list(reply.json())) == (422, ["error"])


def test_slow_work_blocks_no_click_and_ends_when_its_reader_leaves(http, ask, folder):
    with http.stream("POST", "api/hats/check", json={"puzzle": "ebert", "strategy": "endless.py"}) as reply:
        lines = reply.iter_lines()
        while not (started := next(folder.glob("*.pid"), None)):
            next(lines)
        worker = psutil.Process(int(started.stem))
        assert "answer" in ask("hats/play", puzzle="ebert", strategy="opposite")
        assert worker.is_running()
    worker.wait(timeout=30)  # well within the job's own limit


@pytest.mark.parametrize(
    ("name", "text", "message", "mended"),
    [
        ("broken.py", "def guess(me:", "line 1: this is not valid Python", "def guess(me): ..."),
        ("typo.py", "def stroy(warden): ...", "nothing to serve", "def story(warden): pass"),
        ("typo.toml", "playres = 3", "Did you mean 'players'", "players = 3\n"),
    ],
)
def test_a_mistake_in_a_file_is_listed_until_it_is_mended(tmp_path, name, text, message, mended):
    (tmp_path / name).write_text(text)
    files = Files([tmp_path / name])
    [problem] = files.shelf().listing().problems
    assert message in problem
    (tmp_path / name).write_text(mended)
    listing = files.shelf().listing()
    assert listing.problems == [] and listing.items[0].name == name


def test_an_edition_changes_only_with_the_files_that_it_rests_on(tmp_path):
    texts = {"base.py": "", "heir.py": "import base\n", "other.py": ""}
    for name, text in texts.items():
        (tmp_path / name).write_text(f"{text}def guess(me): ...\n")
    files = Files(tmp_path / name for name in texts)
    before = files.shelf().listing().items
    (tmp_path / "base.py").write_text("def guess(me): return 0\n")
    assert [item.name for item in files.shelf().listing().items if item not in before] == [
        "base.py",
        "heir.py",
    ]
