"""Timing one task in LexiView, supervision and Datumaro, each in a process of its own.

Datumaro comes from `make readers`, in .venv/others or the folder that OTHERS names. supervision is
faster with OpenCV, so put opencv-python-headless on PYTHONPATH.
"""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.checkouts import HERE

# A script defines `work(out)`. The first call loads libraries and kernels, and is not timed.
TIMING = """
import json, time
times = []
for turn in range(turns + 1):
    started = time.perf_counter(), time.process_time()
    work(f"{scratch}/{turn}")
    times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
print(json.dumps(times[1:]))
"""


@cache
def _say_once(note: str) -> None:
    print(note)


def _python_of(tool: str, format: str) -> str | None:
    if tool == "Datumaro":
        # Only CVAT's Datumaro has YOLO's polygons.
        name = "cvat" if format == "yolo" else "datumaro"
        python = Path(HERE, os.environ.get("OTHERS", ".venv/others"), name, "bin/python")
        if python.exists():
            return str(python)
    elif tool == "LexiView" or find_spec(tool):
        if tool == "supervision" and not find_spec("cv2"):
            _say_once("supervision has no OpenCV here, and so is slower than it can be.")
        return sys.executable
    _say_once(f"Skipped {tool}, which is not installed.")
    return None


def race(title: str, scripts: Mapping[str, str], format: str, turns: int, **given: object) -> None:
    """Prints each tool's median, and how many times as long as LexiView the quicker peer takes."""
    medians = {}
    with TemporaryDirectory() as folder:
        for tool, script in scripts.items():
            if python := _python_of(tool, format):
                names = given | {"format": format, "turns": turns, "scratch": f"{folder}/{tool}"}
                code = f"globals().update({names!r}){script}{TIMING}"
                done = subprocess.run([python, "-c", code], cwd=HERE, capture_output=True)
                if done.returncode:
                    sys.exit(done.stderr.decode())
                times = zip(*json.loads(done.stdout.splitlines()[-1]), strict=True)
                medians[tool] = list(map(statistics.median, times))
    line = ", ".join(f"{tool} {wall:.3f} s ({cpu:.3f})" for tool, (wall, cpu) in medians.items())
    ours = medians.pop("LexiView")
    if medians:
        wall, cpu = (min(each[n] for each in medians.values()) / ours[n] for n in (0, 1))
        line += f": {wall:.1f}× ({cpu:.1f}×)"
    print(f"{title}: {line}", flush=True)
