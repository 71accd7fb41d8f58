"""Only hatlab's own unchanged output is replaced without a copy."""

import json
import os
import shutil
from dataclasses import replace

import pytest
from support.samples import SAMPLES

import hatlab
from hatlab.hats.search.saved.batch_file import BatchFile
from hatlab.runtime import outputs


def table(path, players):
    return hatlab.check("ebert", "one-guesses", players=players, table=path, workers=1).notes


def plot(path, players):
    hatlab.check("ebert", "one-guesses", players=players).plot(path)
    return ()


def page(path, players):
    return hatlab.export("ebert", "one-guesses", players=players, out=path).notes


def bundle(path, players):
    sample = SAMPLES / ("graph.json" if players == 2 else "construction.json")
    return hatlab.verify(sample, export=path.parent).notes


@pytest.mark.parametrize(
    ("name", "write"),
    [("t.csv", table), ("t.tex", table), ("p.png", plot), ("i.html", page), ("README.md", bundle)],
)
def test_every_output_keeps_the_rule(tmp_path, caplog, name, write):
    (path := tmp_path / name).write_bytes(b"mine")
    path.chmod(0o600)
    mode, first, second = path.stat().st_mode, *(path.with_stem(f"{path.stem}.old{n}") for n in (1, 2))
    assert str(first) in " ".join(write(path, 2)) + caplog.text
    write(path, 3)
    assert not second.exists()
    path.write_bytes(edited := path.read_bytes() + b"a remark")
    assert str(second) in " ".join(write(path, 3)) + caplog.text
    assert {each: each.read_bytes() for each in tmp_path.glob("*.old*")} == {first: b"mine", second: edited}
    assert path.stat().st_mode == first.stat().st_mode == mode


def test_an_edited_result_is_copied(tmp_path):
    hatlab.hat_number("complete:2", out=(out := tmp_path / "k2.json"))
    assert "old1" not in str(hatlab.hat_number("complete:2", out=out).notes)
    out.write_text(edited := out.read_text().replace('"name"', '  "name"'))
    assert "k2.old1.json" in str(hatlab.hat_number("complete:2", out=out).notes)
    assert (tmp_path / "k2.old1.json").read_text() == edited


def test_an_output_that_the_user_moved_is_theirs(tmp_path):
    outputs.save(tmp_path / "a.md", b"one")
    shutil.move(tmp_path / "a.md", tmp_path / "b.md")
    assert outputs.save(tmp_path / "b.md", b"two")


def test_receipts_outlast_a_process_and_need_not_be_writable(tmp_path, monkeypatch):
    outputs.save(path := tmp_path / "a.md", b"one")
    monkeypatch.setattr(outputs, "_written", {})
    assert not outputs.save(path, b"two")
    monkeypatch.setenv("HATLAB_CACHE", os.devnull)
    assert not outputs.save(path, b"three")
    monkeypatch.setattr(outputs, "_written", {})
    assert outputs.save(path, b"four") and (tmp_path / "a.old1.md").read_bytes() == b"three"


def test_two_batches_on_one_file_both_survive(tmp_path):
    edge, triangle, square = hatlab.hat_number(["complete:2", "complete:3", "cycle:4"], workers=1).results
    out = tmp_path / "all.json"
    one, other = BatchFile(out, [edge.graph, square.graph]), BatchFile(out, [triangle.graph, square.graph])
    unproved = replace(square, upper=4, optimal=False, evidence=None)
    for file, found in [(one, edge), (other, triangle), (other, square), (one, unproved)]:
        file.add(found, 1)
        file.save()
    bounds = sorted((each["lower"], each["upper"]) for each in json.loads(out.read_text())["results"])
    assert bounds == [(2, 2), (3, 3), (3, 3)] and hatlab.verify(out).upper_verified
    assert [*tmp_path.iterdir()] == [out]

    out.write_text("my notes")
    one.add(edge, 1)
    one.save()
    assert "all.old1.json" in one.notes()[0] and len(json.loads(out.read_text())["results"]) == 3
