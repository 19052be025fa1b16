"""Writing into a folder that holds the user's own files."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssaudio import AudioError
from ssaudio.hosts.delivery import RECORD, deliver
from tests.programs import require, run

NAMES = st.sampled_from(["a", "b é", "lua/a", "lua/b", "lua/deep/a"])


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def read(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def send(files, folder):
    with tempfile.TemporaryDirectory() as draft:
        deliver(write(Path(draft), files), folder, always_ours="library")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.booleans(), st.dictionaries(NAMES, st.sampled_from("12")))))
def test_whatever_the_user_writes_is_kept_and_the_rest_is_the_last_delivery(steps):
    with tempfile.TemporaryDirectory() as scratch:
        folder, users = Path(scratch), {}
        for is_user, files in steps:
            if is_user:
                users |= (files := {name: f"my {text}" for name, text in files.items()})
                write(folder, files)
            elif files.keys() & users.keys():
                before = read(folder)
                with pytest.raises(AudioError, match="nothing was written"):
                    send(files, folder)
                assert read(folder) == before
            else:
                send(files, folder)
                assert read(folder) == files | users


@pytest.mark.parametrize(("mine", "ours"), [("lua", "lua/a"), ("lua/a", "lua")])
def test_a_file_where_a_folder_must_go_is_named_and_so_is_the_reverse(tmp_path, mine, ours):
    with pytest.raises(AudioError, match=r"overwrite .*lua"):
        send({ours: "1", "other": "1"}, write(tmp_path, {mine: "mine"}))
    assert read(tmp_path) == {mine: "mine"}


def test_a_library_from_before_there_were_records_is_replaced(tmp_path):
    send({"library": "new"}, write(tmp_path, {"library": "old"}))
    assert read(tmp_path) == {"library": "new"}


def test_a_delivery_that_was_cut_short_can_be_made_again(tmp_path, monkeypatch):
    def copy_one(source, target):
        monkeypatch.setattr(shutil, "copy", lambda *_: 1 / 0)
        shutil.copyfile(source, target)

    send({"a": "1", "b": "1", "old/c": "1"}, tmp_path)
    monkeypatch.setattr(shutil, "copy", copy_one)
    with pytest.raises(ZeroDivisionError):
        send({"a": "2", "b": "2"}, tmp_path)
    monkeypatch.undo()
    send({"a": "3", "b": "3"}, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", RECORD]
    run(require("sha256sum"), "--check", RECORD, cwd=tmp_path)


def test_a_record_cannot_remove_what_is_outside_its_folder(tmp_path):
    send({"a": "1"}, tmp_path)
    (tmp_path / "inner").mkdir()
    record = (tmp_path / RECORD).read_text()
    outside = record.replace("  a", "  ../a") + record.replace("  a", f"  {tmp_path}/a")
    (tmp_path / "inner" / RECORD).write_text(outside)
    send({}, tmp_path / "inner")
    assert read(tmp_path) == {"a": "1"}
