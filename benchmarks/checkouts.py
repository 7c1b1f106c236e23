"""Running this checkout and the released one, each in processes of its own, and comparing them."""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from benchmarks import corpora

HERE = Path(__file__).parents[1]
RELEASED = "7dcc822"
"""The commit of 0.1.0."""
# A process of its own, because a child starts with its parent's peak memory.
MEASURING = """
import json, resource, subprocess, sys, time
print(json.dumps({"started at": time.time()}), flush=True)
started = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print("\\n" + json.dumps({"seconds": time.perf_counter() - started, "MB": peak}))
sys.exit(status)
"""
Figures = dict[str, float]


def released() -> Path:
    """From this repository's history, unless LEXIVIEW_RELEASED names another checkout."""
    folder = Path(os.environ.get("LEXIVIEW_RELEASED") or corpora.folder() / RELEASED)
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", RELEASED], cwd=HERE)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


def python(checkout: Path, *arguments: object, **variables: str) -> Figures:
    """The process's `seconds` and peak `MB`, and the figures that it prints as lines of JSON."""
    command = [sys.executable, "-c", MEASURING, sys.executable, *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(checkout)} | variables
    # An installed copy has its bytecode.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    done = subprocess.run(command, cwd=checkout, env=variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    lines = (line for line in done.stdout.splitlines() if line.startswith("{"))
    figures = {title: value for line in lines for title, value in json.loads(line).items()}
    started = figures.pop("started at")
    if "opened at" in figures:
        figures["opening"] = figures.pop("opened at") - started
    return figures


def built_by(checkout: Path, name: str, source: Path, *options: str) -> Path:
    """Each version's own project of a source, built once."""
    path = corpora.folder() / f"{name}-{'ours' if checkout == HERE else 'theirs'}.lexiview"
    if not path.exists():
        print(f"Building {path}", file=sys.stderr)
        python(checkout, "-m", "lexiview", "build", source, "-o", path, *options)
    return path


def compare(heading: str, measure: Callable[[Path], Figures], turns: int) -> Figures:
    """Prints the medians of both versions, which take turns. Returns ours."""
    found, started = defaultdict(lambda: ([], [])), time.perf_counter()
    for _ in range(turns):
        for side, checkout in enumerate((released(), HERE)):
            for title, value in measure(checkout).items():
                found[title][side].append(value)
    print(f"\n{heading}: medians of {turns}, in {time.perf_counter() - started:.0f} s")
    print(f"{'In seconds, or MB':40}{'0.1.0':>10}{'now':>10}{'ratio':>8}")
    medians = {}
    for title, sides in found.items():
        theirs, medians[title] = (statistics.median(side or [float("nan")]) for side in sides)
        print(f"{title:40}{theirs:10.4g}{medians[title]:10.4g}{medians[title] / theirs:8.2f}")
    return medians
