"""Starting and stopping, mostly in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

import lexiview
from lexiview.gui import start
from lexiview.locations import SAMPLE_PROJECT

PROGRAM = sys.executable, "-m", "lexiview"


def imported_by(script):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    done = subprocess.run([sys.executable, "-c", listing + script], capture_output=True, check=True)
    return set(done.stdout.decode().split())


def test_help_loads_nothing_heavy():
    loaded = imported_by("from lexiview.cli import main; main(['--help'])")
    assert "typer" in loaded and not loaded & {"numpy", "rich", "PySide6"}


def test_the_window_is_reached_without_the_commands():
    loaded = imported_by(
        "from lexiview.gui import start; from lexiview.cli import main\n"
        "start.has_display, start.run = lambda: True, lambda path: 0; main([])"
    )
    assert not loaded & {"typer", "rich", "lexiview.api"}


def test_version(run):
    assert run("--version") == (0, f"LexiView {lexiview.__version__}\n", "")


def test_a_path_opens_the_window_and_its_status_is_kept(run, project, monkeypatch):
    opened = []
    monkeypatch.setattr(start, "has_display", lambda: True)
    monkeypatch.setattr(start, "run", lambda path: opened.append(path) or 3)
    assert run(project.path).status == run().status == 3
    assert opened == [project.path, None]


def test_without_a_display_the_models_are_compared(run, project, monkeypatch):
    monkeypatch.setattr(start, "has_display", lambda: False)
    status, out, err = run(project.path)
    assert (status, out) == (0, run("evaluate", project.path).out)
    assert "no display" in err.splitlines()[0] and "evaluate, export" in err


def test_without_a_display_a_source_is_built_in_the_users_folder(
    run, tmp_path, user_folder, monkeypatch
):
    files = {"words": "sky\nsea", "document_words": "1 -99\n2 1", "blob_counts": "1\n2"}
    files |= {"cluster_membership": "1\n2\n1", "image_nums": "1\n2"}
    for name, text in files.items():
        for prefix in ("", "test_1_"):
            (tmp_path / f"{prefix}{name}").write_text(text)
    monkeypatch.setattr(start, "has_display", lambda: False)
    status, out, _ = run(tmp_path)
    assert status == 0 and "CMRM" in out
    assert len(list(user_folder.rglob("*.lexiview"))) == 1


def test_without_a_display_the_shipped_sample_is_not_changed(run, user_folder, monkeypatch):
    before = SAMPLE_PROJECT.stat().st_mtime_ns
    monkeypatch.setattr(start, "has_display", lambda: False)
    status, out, _ = run()
    assert status == 0 and "RTM" in out
    assert SAMPLE_PROJECT.stat().st_mtime_ns == before
    assert (user_folder / SAMPLE_PROJECT.name).exists()


def test_any_locale_prints_any_text(project):
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    command = *PROGRAM, "evaluate", project.path, "--model", "rtm:alpha=2"
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    assert "RTM, α 2" in done.stdout.decode()


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_exits_with_130_and_leaves_no_export(project, tmp_path):
    script = (
        "import signal, time; from lexiview.cli import main\n"
        "from lexiview.export.writers import coco\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def slow(*given, real=coco._describe):\n"
        "    print('busy', flush=True); time.sleep(0.3); return real(*given)\n"
        "coco._describe = slow; main()"
    )
    arguments = "export", project.path, tmp_path / "out", "--format=coco", "--model=mori"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, *arguments], **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=30)
    assert process.returncode == 130 and b"Traceback" not in err
    assert not list(tmp_path.iterdir())
